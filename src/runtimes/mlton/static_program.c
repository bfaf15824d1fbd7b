#include "runtimes/mlton/static_program.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/clock.h"
#include "runtimes/mlton/options.h"
#include "runtimes/mlton/sampler.h"
#include "system/memory.h"

struct summary_reader {
    struct observer observer;
    struct gcs_stream *stream;
    char *path;   // NULL if no summary is expected
    int own_file; // -1 unless the file is ours
    bool echoes;  // the user asked for the summary on stderr
    char **argv;
    int64_t started;
    struct mlton_sampler sampler;
};

// A forked child writes a summary too. The parent's is the last, if it waited for its children.
static void read_last_summary(FILE *file, bool echoes, struct mlton_summary *summary) {
    char text[256];
    while (fgets(text, sizeof text, file)) {
        if (echoes)
            fputs(text, stderr);
        if (!strchr(text, '\n'))
            continue;
        struct mlton_line line = mlton_read_summary_line(text);
        if (mlton_summary_is_left_by(summary, &line))
            mlton_summary_clear(summary);
        mlton_summary_add(summary, &line);
    }
}

// The user may have named a pipe or a terminal, which is not ours to read.
static FILE *open_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
}

static int64_t take_sample(struct observer *observer) {
    struct summary_reader *reader = (struct summary_reader *)observer;
    mlton_sample(&reader->sampler, observer->pid);
    return sampling_interval(reader->path ? COARSE_SAMPLING : FINE_SAMPLING, reader->started);
}

// A summary that the last sample has overtaken is that of a forked child.
static void send_figures(const struct summary_reader *reader, struct mlton_summary *summary) {
    const struct mlton_summary *sample = &reader->sampler.latest;
    if (summary->is_whole &&
        summary->amounts[MLTON_ALLOCATED] >= sample->amounts[MLTON_ALLOCATED]) {
        summary->amounts[MLTON_TOTAL_TIME] = GCS_UNKNOWN; // the launcher has a finer clock
        mlton_summary_send(summary, NULL, reader->stream);
    } else if (sample->next_entry > 0) {
        mlton_sampler_send(&reader->sampler, reader->stream);
    } else {
        return;
    }
    gcs_send_unobserved(reader->stream, "");
    mlton_withdraw_pauses(reader->stream);
    gcs_send_note(reader->stream, "It is statically linked, so single pauses were not seen.");
}

static void finish(struct observer *observer, bool ended) {
    struct summary_reader *reader = (struct summary_reader *)observer;
    struct mlton_summary summary;
    mlton_summary_clear(&summary);
    FILE *file =
        ended && observer->pid > 0 && reader->path ? open_regular_file(reader->path) : NULL;
    if (file) {
        read_last_summary(file, reader->echoes, &summary);
        fclose(file);
    }
    send_figures(reader, &summary);
    if (reader->own_file >= 0)
        close(reader->own_file);
    free(reader->path);
    free(reader->argv);
    free(reader);
}

static char **insert_summary_option(char *const *argv, char *path) {
    char *const block[] = {"@MLton", "gc-summary-file", path, "--"};
    size_t count = 0;
    while (argv[count])
        count++;
    char **longer = allocate(count + GCS_COUNT_OF(block) + 1, sizeof *longer);
    longer[0] = argv[0];
    memcpy(longer + 1, block, sizeof block);
    memcpy(longer + 1 + GCS_COUNT_OF(block), argv + 1, (count - 1) * sizeof *argv);
    return longer;
}

// NULL if the program can be given a file of ours. The runtime dies if it cannot open that.
static const char *find_obstacle(const struct executable *executable,
                                 struct mlton_options *built_in) {
    if (!mlton_read_built_in_options(built_in, executable) ||
        !executable_has_text(executable, "gc-summary-file"))
        return MLTON_WHY_UNKNOWN;
    if (built_in->stop)
        return MLTON_WHY_STOPPED;
    if (executable->status.st_mode & (S_ISUID | S_ISGID))
        return "it is statically linked, and runs with privileges of its own";
    return NULL;
}

static struct summary_reader *reader_new(const struct target *target) {
    struct summary_reader *reader = allocate(1, sizeof *reader);
    reader->observer.poll = take_sample;
    reader->observer.finish = finish;
    mlton_sampler_start(&reader->sampler, target->executable);
    reader->stream = target->stream;
    reader->own_file = -1;
    reader->started = gcs_now();
    gcs_send_unobserved(target->stream, "it is statically linked, and has written no summary");
    return reader;
}

struct observer *mlton_prepare(const struct target *target, struct launch_plan *plan) {
    struct mlton_options options = {0};
    const char *obstacle = find_obstacle(target->executable, &options);
    mlton_read_arguments(&options, plan->argv);
    int own_file = obstacle || options.summary_file ? -1 : memfd_create("gc-summary", MFD_CLOEXEC);
    if (own_file < 0 && (obstacle || !options.summary_file)) {
        gcs_send_unobserved(target->stream,
                            obstacle ? obstacle : "gcstats had no descriptor to spare for it");
        return NULL;
    }
    struct summary_reader *reader = reader_new(target);
    reader->own_file = own_file;
    if (options.summary_file) {
        reader->path = must_have(strdup(options.summary_file));
    } else {
        reader->path = format_text("/proc/%d/fd/%d", getpid(), own_file);
        reader->echoes = options.summary;
        plan->argv = reader->argv = insert_summary_option(plan->argv, reader->path);
    }
    return &reader->observer;
}

// It has its arguments already, so there are only the samples.
struct observer *mlton_follow(const struct target *target) {
    return &reader_new(target)->observer;
}
