// A stand-in for a program compiled by MLton, for machines that have no MLton. It has no collector:
// it moves the numbers of an imaginary heap, laid out and timed as MLton's runtime does it, and
// takes the arguments of churn.sml. -DBUILT_IN='"OPTION",' stands for mlton -runtime OPTION, and
// -DUNKNOWN_LAYOUT for a release that gcstats does not know.
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef BUILT_IN
#define BUILT_IN
#endif

enum kind { COPYING, MARK_COMPACT, MINOR, KIND_COUNT };
enum { HEAP_START = 1 << 28, HEAP_SIZE = 1 << 24, NURSERY_FILL = 1 << 20, LIVE = 300000 };

static const char *built_in_options[] = {"@MLton", BUILT_IN "--"};

// The imports of the real runtime, by which it is told from other programs.
void *volatile imports[] = {mremap, setitimer, sysinfo, system};

static volatile struct {
    uintptr_t frontier, stack[5];
    bool in_collector;
    const char **options;
    int option_count;
    long other_fields[6];
    size_t large_sequence_size;
#ifdef UNKNOWN_LAYOUT
    float new_ratio;
#endif
    struct ratios {
        float each[15];
    } ratios;
    bool measures_pauses, prints_summary;
    FILE *summary_file;
    long allocated, copied, copied_by_minors, hash_consed, compacted, scanned;
    long max_live, max_heap, max_pause, max_stack, cards_marked;
    long pauses, copying_count, hash_cons_count, mark_compact_count, minor_count;
    long more_fields[85];
    uintptr_t nursery, old_size, heap_size, heap_start, size_with_maps;
} state;

static bool takes_options = true, prints_messages;
static long gc_microseconds;

// The real runtime starts and stops its timers from different places.
__attribute__((always_inline)) static inline long read_clock(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec +
           usage.ru_stime.tv_usec;
}

static int read_options(int at, int count, const char **words) {
    while (takes_options && at < count && strcmp(words[at], "@MLton") == 0) {
        for (at++; at < count && strcmp(words[at], "--") != 0; at++) {
            takes_options &= strcmp(words[at], "stop") != 0;
            if (strncmp(words[at], "gc-summary", strlen("gc-summary")) == 0)
                state.prints_summary = true;
            if (strcmp(words[at], "gc-summary-file") == 0 && at + 1 < count)
                state.summary_file = fopen(words[++at], "w");
        }
        if (at++ == count) {
            fputs("Missing -- at end of @MLton args.\n", stderr);
            exit(1);
        }
    }
    return at;
}

static void collect(enum kind kind, long survivors) {
    if (state.prints_summary)
        read_clock();
    for (volatile int work = 0; work < 100000; work++)
        continue;
    state.old_size = (kind == MINOR ? state.old_size : 0) + (size_t)survivors;
    if (kind == MINOR) {
        state.minor_count++;
        state.copied_by_minors += survivors;
        state.cards_marked += 3;
        state.scanned += 700;
    } else {
        ++*(kind == COPYING ? &state.copying_count : &state.mark_compact_count);
        *(kind == COPYING ? &state.copied : &state.compacted) += survivors;
        state.max_live = survivors > state.max_live ? survivors : state.max_live;
    }
    if (state.prints_summary)
        read_clock();
}

static void empty_nursery(bool by_minor) {
    long used = (long)(state.frontier - state.nursery);
    state.allocated += used;
    if (by_minor)
        collect(MINOR, used / 16);
    else
        state.old_size += (size_t)used;
    state.frontier = state.nursery = HEAP_START + HEAP_SIZE / 2;
}

// In turn: no collection, a minor one, a minor and a copying one, and a mark-compact one.
static void pause_program(void) {
    long turn = state.pauses++ % 4;
    state.in_collector = true;
    if (prints_messages)
        fprintf(stderr, "[GC: Starting gc #%ld;]\n", state.pauses);
    bool timed = state.measures_pauses || state.prints_summary;
    long start = timed ? read_clock() : 0;
    empty_nursery(turn == 1 || turn == 2);
    if (turn >= 2)
        collect(turn == 2 ? COPYING : MARK_COMPACT, LIVE + state.pauses);
    if (timed)
        gc_microseconds += read_clock() - start;
    state.in_collector = false;
}

static void churn(int pauses) {
    for (int i = 0; i < pauses; i++) {
        state.frontier += NURSERY_FILL;
        read_clock(); // as a program's own timer would
        pause_program();
    }
}

static void print_summary(FILE *out) {
    fprintf(
        out,
        "GC type\t\ttime ms\t number\t\t  bytes\t      bytes/sec\n"
        "-------------\t-------\t-------\t---------------\t---------------\n"
        "copying\t\t0\t%ld\t%ld\t-\t\nmark-compact\t0\t%ld\t%ld\t-\t\nminor\t\t0\t%ld\t%ld\t-\t\n"
        "total time: %ld ms\ntotal GC time: %ld ms (0.0%%)\nmax pause time: 0 ms\n"
        "total bytes allocated: %ld bytes\nmax bytes live: %ld bytes\nmax heap size: %ld bytes\n"
        "max stack size: %ld bytes\nnum cards marked: %ld\nbytes scanned: %ld bytes\n"
        "bytes hash consed: 0 bytes\n",
        state.copying_count, state.copied, state.mark_compact_count, state.compacted,
        state.minor_count, state.copied_by_minors, read_clock() / 1000, gc_microseconds / 1000,
        state.allocated, state.max_live, state.max_heap, state.max_stack, state.cards_marked,
        state.scanned);
}

static void halt(int status) {
    state.frontier += 4096;
    empty_nursery(state.pauses > 0);
    if (state.prints_summary)
        print_summary(state.summary_file);
    state.heap_start = 0;
    exit(status);
}

static void save_truth(void) {
    FILE *out = fopen("truth.json", "w");
    fprintf(out, "{\"collections\":%ld,\"allocated\":%ld}",
            state.copying_count + state.mark_compact_count + state.minor_count, state.allocated);
    fclose(out);
}

static void finish(const char *ending) {
    if (strcmp(ending, "exit") == 0 || strcmp(ending, "raise") == 0)
        halt(1);
    if (strcmp(ending, "descriptor") == 0)
        printf("%d\n", dup(1));
    prints_messages = strcmp(ending, "messages") == 0;
    if (strcmp(ending, "untimed") == 0)
        state.measures_pauses = false;
    if (prints_messages || strcmp(ending, "untimed") == 0)
        churn(8);
    if (strcmp(ending, "fork") == 0 && fork() == 0) {
        churn(4);
        halt(0);
    }
    wait(NULL);
    if (strcmp(ending, "posix-exit") == 0) {
        save_truth();
        exit(3);
    }
    if (strcmp(ending, "term") == 0 || strcmp(ending, "kill") == 0) {
        save_truth();
        raise(ending[0] == 't' ? SIGTERM : SIGKILL);
    }
    if (strcmp(ending, "wait") == 0) {
        save_truth();
        pause();
    }
    if (strcmp(ending, "exec") == 0) {
        save_truth();
        execlp("true", "true", NULL);
    }
    halt(0);
}

int main(int argc, const char **argv) {
    state.options = built_in_options;
    state.option_count = sizeof built_in_options / sizeof *built_in_options;
    state.large_sequence_size = 1 << 20;
    state.ratios = (struct ratios){{4, 4, 8, 0, 8, 1.04F, 8, 10, 0.5F, 2, 32, 4, 0.5F, 8, 0.5F}};
    state.summary_file = stderr;
    sigaltstack(NULL, NULL);
    read_options(0, state.option_count, built_in_options);
    int first = read_options(1, argc, argv);
    state.frontier = state.nursery = state.heap_start = HEAP_START;
    state.max_heap = (long)(state.heap_size = HEAP_SIZE);
    state.size_with_maps = HEAP_SIZE + HEAP_SIZE / 128;
    state.max_stack = 800;

    const char *ending = first < argc ? argv[first] : "";
    if (strcmp(ending, "idle") != 0)
        churn(40);
    printf("%s", argv[0]);
    for (int i = first; i < argc; i++)
        printf(" %s", argv[i]);
    printf("\n");
    fflush(stdout);
    finish(ending);
}
