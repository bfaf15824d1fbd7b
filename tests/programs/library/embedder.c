// Usage: embedder STEP...
// A runtime that does as it is told, to the same plan on every run.
#include <locale.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <gcstats/gcstats.h>

static struct gcstats *stats;
static struct gcstats_recorder *recorder;
static bool clock_exits;

static int64_t stopped_clock(void *context, enum gcstats_clock which) {
    (void)context;
    (void)which;
    if (clock_exits)
        exit(3);
    return 0;
}

static void allocate(void) { gcstats_allocated(recorder, 1000000); }

static void collect(void) {
    allocate();
    gcstats_count(recorder, gcstats_counter(stats, "cards_marked"), 2);
    gcstats_peak(recorder, GCSTATS_STACK, 512);
    gcstats_begin(recorder, gcstats_kind(stats, "minor", 0), "full", 0, 1000000);
    gcstats_end(recorder, 0);
}

static void begin_major(void) {
    gcstats_begin(recorder, gcstats_kind(stats, "major", GCSTATS_MAJOR), NULL, 0, 500);
    gcstats_resume(recorder);
}

static void end_major(void) {
    gcstats_pause(recorder);
    gcstats_end(recorder, 100);
}

// The child takes the steps up to an `exit`, and the parent waits and takes those after it.
static bool fork_and_wait(void) {
    fflush(stdout);
    pid_t child = fork();
    int status = 0;
    if (child < 0 || (child > 0 && (waitpid(child, &status, 0) < 0 || status != 0)))
        exit(1);
    return child > 0;
}

static void print_in_locale(void) {
    gcstats_print(stats, stdout, "idris");
    printf("afterwards: %s %'d %.1f\n", setlocale(LC_ALL, NULL), 1000000, 0.5);
}

// As a signal handler might, in the middle of a call that holds the library's lock.
static void exit_within(void) {
    clock_exits = true;
    gcstats_print(stats, stdout, NULL);
}

static void adopt_locale(void) { setlocale(LC_ALL, ""); }
static void print(void) { gcstats_print(stats, stdout, "mlton"); }
static void print_olly(void) { gcstats_print(stats, stdout, "olly-json"); }
static void enter_mut(void) { gcstats_enter(stats, GCSTATS_MUT); }
static void end_only(void) { gcstats_end(recorder, 0); }
static void close_run(void) { gcstats_close(stats); }
static void exit_now(void) { exit(0); }
static void be_killed(void) { raise(SIGKILL); }

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {{"allocate", allocate},   {"collect", collect},        {"begin-major", begin_major},
             {"end-major", end_major}, {"idris", print_in_locale},  {"setlocale", adopt_locale},
             {"mlton", print},         {"olly-json", print_olly},   {"mut", enter_mut},
             {"end", end_only},        {"close", close_run},        {"exit", exit_now},
             {"kill", be_killed},      {"exit-within", exit_within}};

int main(int argc, char **argv) {
    struct gcstats_options options = {
        .version = "1.0", .collector = "toy", .clock = getenv("OWN_CLOCK") ? stopped_clock : NULL};
    stats = gcstats_open("embedder", &options);
    recorder = gcstats_recorder_open(stats);
    for (int i = 1; i < argc; i++) {
        for (size_t j = 0; j < sizeof steps / sizeof *steps; j++)
            if (strcmp(argv[i], steps[j].name) == 0)
                steps[j].take();
        if (strcmp(argv[i], "fork") == 0 && fork_and_wait())
            while (i + 1 < argc && strcmp(argv[i], "exit") != 0)
                i++;
    }
}
