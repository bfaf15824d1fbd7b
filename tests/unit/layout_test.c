// The familiar layouts, to the byte, from events of any runtime.
#include <stdlib.h>

#include "core/clock.h"
#include "core/layout.h"
#include "core/stream.h"
#include "support/unit.h"

#define MS GCS_MILLISECOND

struct printer {
    struct gcs_stream stream;
    struct gcs_process *process;
    const struct gcs_layout *layout;
    FILE *out;
};

static void receive(struct gcs_stream *stream, const struct gcs_event *event) {
    struct printer *printer = (struct printer *)stream;
    gcs_process_add(printer->process, event);
    if (event->type == GCS_EVENT_COLLECTION && printer->layout->print_collection)
        printer->layout->print_collection(printer->out, printer->process, event);
}

// The caller frees it.
static char *layout_of(void (*run)(struct gcs_stream *), const char *layout) {
    char *text = NULL;
    size_t length = 0;
    struct printer printer = {
        {receive}, gcs_process_new(), gcs_layout_find(layout), open_memstream(&text, &length)};
    run(&printer.stream);
    struct gcs_report *report = gcs_report_new(printer.process);
    if (printer.layout->print_report)
        printer.layout->print_report(printer.out, report,
                                     (struct gcs_style){.colour = true, .unicode = true});
    fclose(printer.out);
    gcs_report_free(report);
    gcs_process_free(printer.process);
    return text;
}

static void assert_layout(void (*run)(struct gcs_stream *), const char *layout,
                          const char *wanted) {
    char *text = layout_of(run, layout);
    assert_string_equal(text, wanted);
    free(text);
}

static void assert_layout_has(void (*run)(struct gcs_stream *), const char *layout,
                              const char *wanted) {
    char *text = layout_of(run, layout);
    if (!strstr(text, wanted))
        assert_string_equal(text, wanted);
    free(text);
}

static struct gcs_event collection(const char *kind, unsigned flags, int64_t time, int64_t elapsed,
                                   int64_t cpu) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = gcs_text_of(kind);
    event.flags = (uint16_t)(flags | GCS_PAUSED);
    gcs_event_set(&event, GCS_TIME, time);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_event_set(&event, GCS_CPU, cpu);
    return event;
}

static void send_with(struct gcs_stream *stream, struct gcs_event event, enum gcs_value which,
                      int64_t value) {
    gcs_event_set(&event, which, value);
    gcs_send(stream, &event);
}

// Its kinds have names that no layout knows.
static void run_with_everything(struct gcs_stream *stream) {
    gcs_send_phase(stream, GCS_PHASE_INIT, 0, 0);
    gcs_send_phase(stream, GCS_PHASE_MUT, 20 * MS, 10 * MS);
    send_with(stream, collection("gen 0", 0, 100 * MS, 4 * MS, 3 * MS), GCS_COPIED, 1000000);
    send_with(stream, collection("gen 1", 0, 200 * MS, 5 * MS, 4 * MS), GCS_COPIED, 500000);
    send_with(stream, collection("full", GCS_MAJOR, 300 * MS, MS, MS / 2), GCS_COPIED, 2000);
    send_with(stream, collection("sweep", GCS_MAJOR, 400 * MS, 1300 * MS, 1200 * MS), GCS_LIVE, 7);
    gcs_send_figure(stream, GCS_BYTES_ALLOCATED, 6400000000, 0);
    gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, 28221440, 0);
    gcs_send_figure(stream, GCS_BYTES_MAX_STACK, 1536, 0);
    gcs_send_counter(stream, GCS_COUNTER_CHUNKS, 200000000, 0);
    gcs_send_counter(stream, GCS_COUNTER_CARDS_MARKED, 1234, 0);
    gcs_send_counter(stream, GCS_COUNTER_BYTES_SCANNED, 0, 0);
    gcs_send_phase(stream, GCS_PHASE_EXIT, 4000 * MS, 3217500000);
    gcs_send_phase(stream, GCS_PHASE_END, 4100 * MS, 3250 * MS);
}

static void run_of_no_time(struct gcs_stream *stream) {
    gcs_send_phase(stream, GCS_PHASE_INIT, 0, 0);
    gcs_send_phase(stream, GCS_PHASE_END, 0, 0);
    gcs_send_figure(stream, GCS_BYTES_ALLOCATED, 0, 0);
    gcs_send_counter(stream, GCS_COUNTER_CHUNKS, 0, 0);
}

static void run_without_cpu_times(struct gcs_stream *stream) {
    gcs_send_phase(stream, GCS_PHASE_MUT, 0, GCS_UNKNOWN);
    send_with(stream, collection("young", 0, 750 * MS, 250 * MS, GCS_UNKNOWN), GCS_HEAP_AFTER, 1);
}

static void run_unobserved(struct gcs_stream *stream) { gcs_send_unobserved(stream, "because"); }

TEST(mlton_sorts_other_kinds_into_its_rows) {
    assert_layout(run_with_everything, "mlton",
                  "GC type\t\ttime ms\t number\t\t  bytes\t      bytes/sec\n"
                  "-------------\t-------\t-------\t---------------\t---------------\n"
                  "copying\t\t      0\t      1\t          2,000\t              -\t\n"
                  "mark-compact\t  1,200\t      1\t              -\t              -\t\n"
                  "minor\t\t      7\t      2\t      1,500,000\t    214,285,714\t\n"
                  "total time: 3,250 ms\n"
                  "total GC time: 1,207 ms (37.2%)\n"
                  "max pause time: 1,300 ms\n"
                  "total bytes allocated: 6,400,000,000 bytes\n"
                  "max bytes live: 7 bytes\n"
                  "max heap size: 28,221,440 bytes\n"
                  "max stack size: 1,536 bytes\n"
                  "num cards marked: 1,234\n"
                  "bytes scanned: 0 bytes\n"
                  "bytes hash consed: - bytes\n");
}

TEST(idris_takes_its_shares_of_the_total) {
    assert_layout(run_with_everything, "idris",
                  "\n"
                  "          6400000000 bytes allocated in the heap\n"
                  "             1502000 bytes copied during GC\n"
                  "            28221440 maximum heap size\n"
                  "           200000000 chunks allocated in the heap\n"
                  "                  32 average chunk size\n"
                  "\nGC called 4 times\n\n"
                  "INIT  time:    0.010s\n"
                  "MUT   time:    2.000s\n"
                  "GC    time:    1.208s\n"
                  "EXIT  time:    0.033s\n"
                  "TOTAL time:    3.250s\n"
                  "\n%GC   time: 37.15%\n"
                  "\nAlloc rate 3200000000 bytes per MUT sec\n"
                  "\nProductivity 61.54%\n");
}

TEST(a_ratio_over_zero_is_zero) {
    assert_layout_has(run_of_no_time, "idris", " 0 average chunk size\n");
    assert_layout_has(run_of_no_time, "idris",
                      "time: 0.00%\n\nAlloc rate 0 bytes per MUT sec\n\nProductivity 0.00%\n");
    assert_layout_has(run_of_no_time, "mlton", "total GC time: 0 ms (0.0%)\n");
}

TEST(a_layout_with_one_clock_uses_elapsed_time_where_there_is_no_other) {
    assert_layout_has(run_without_cpu_times, "mlton",
                      "minor\t\t    250\t      1\t              -\t              -\t\n"
                      "total time: 1,000 ms\ntotal GC time: 250 ms (25.0%)\n");
    assert_layout_has(run_without_cpu_times, "idris", "\nProductivity 75.00%\n");
    assert_layout_has(run_without_cpu_times, "racket",
                      "GC    time         - ms (       250 ms elapsed)\n");
}

TEST(a_run_that_was_not_observed_shows_no_figure) {
    assert_layout_has(run_unobserved, "racket", "Generation 1:       - collections,        -ms,");
    assert_layout_has(run_unobserved, "mlton", "copying\t\t      -\t      -\t");
    assert_layout_has(run_unobserved, "idris", "GC called - times");
    assert_layout_has(run_unobserved, "olly", "Minor Gen: - collections");
    assert_layout_has(run_unobserved, "olly-json", "\"50.0000\": null,");
}

static void send_for_domain(struct gcs_stream *stream, enum gcs_event_type type, unsigned subject,
                            int64_t domain, enum gcs_value which, int64_t value) {
    struct gcs_event event;
    gcs_event_init(&event, type);
    event.subject = (uint8_t)subject;
    gcs_event_set(&event, GCS_THREAD, domain);
    send_with(stream, event, which, value);
}

// They pause together once.
static void run_of_two_domains(struct gcs_stream *stream) {
    static const enum gcs_field fields[] = {GCS_BYTES_ALLOCATED, GCS_BYTES_ALLOCATED_MINOR,
                                            GCS_BYTES_PROMOTED, GCS_BYTES_ALLOCATED_MAJOR};
    static const int64_t words[] = {10100000, 10000000, 500000, 600000};
    gcs_send_phase(stream, GCS_PHASE_MUT, 0, 0);
    for (int64_t domain = 0; domain < 2; domain++) {
        send_for_domain(stream, GCS_EVENT_PHASE, GCS_PHASE_MUT, domain, GCS_TIME, 0);
        send_for_domain(stream, GCS_EVENT_PHASE, GCS_PHASE_END, domain, GCS_TIME,
                        (domain + 1) * GCS_SECOND);
        for (size_t i = 0; i < GCS_COUNT_OF(fields); i++)
            send_for_domain(stream, GCS_EVENT_FIGURE, fields[i], domain, GCS_AMOUNT,
                            (domain + 1) * words[i] * (int64_t)sizeof(void *));
    }
    send_with(stream, collection("minor", 0, 0, 100 * MS, 0), GCS_THREAD, 0);
    send_with(stream, collection("major", GCS_MAJOR | GCS_FORCED, 0, 500 * MS, 0), GCS_THREAD, 1);
    gcs_send_figure(stream, GCS_BYTES_MAX_RSS, 18612 * 1024, 0);
}

TEST(olly_adds_up_the_domains) {
    assert_layout_has(run_of_two_domains, "olly",
                      "\nExecution times:\nWall time (s):\t2.00\nCPU time (s):\t3.00\n"
                      "GC time (s):\t0.60\nGC overhead (% of CPU time):\t20.00%\n"
                      "Max RSS (kB):\t18612\n"
                      "\nPer domain stats:\n"
                      "Domain   Wall   GC(s)   GC(%)  \n"
                      "0        1.00   0.10    10.00  \n"
                      "1        2.00   0.50    25.00  \n"
                      "\nGC latency profile:\n"
                      "#[Mean (ms):\t300.00,\t Stddev (ms):\t200.00]\n"
                      "#[Min (ms):\t100.00,\t max (ms):\t500.00]\n"
                      "\nPercentile \t Latency (ms)\n"
                      "25.0000 \t 100.00\n50.0000 \t 100.00\n60.0000 \t 500.00\n");
    assert_layout_has(run_of_two_domains, "olly",
                      "99.9999 \t 500.00\n100.0000 \t 500.00\n"
                      "\nGC allocations (in words): \n"
                      "Total heap:\t 30300000\nMinor heap:\t 30000000\nMajor heap:\t 1800000\n"
                      "Promoted words:\t 1500000 (5.00%)\n"
                      "\nPer domain stats: \n"
                      "Domain   Total      Minor      Promoted   Major     Promoted(%)  \n"
                      "0        10100000   10000000   500000     600000    5.00         \n"
                      "1        20200000   20000000   1000000    1200000   5.00         \n"
                      "Minor Gen: 1 collections\n"
                      "Major Gen: 1 collections 1 forced collections\n"
                      "Compactions: -\n");
}

TEST(olly_json_has_the_same_figures) {
    assert_layout_has(
        run_of_two_domains, "olly-json",
        "{\"version\": 2, \"wall_time\": 2.00, \"cpu_time\": 3.00, \"gc_time\": 0.60, "
        "\"gc_overhead\": 20.00, \"max_rss_kb\": 18612, \"domain_stats\": {\"0\": "
        "{\"wall_time\": 1.00, \"gc_time\": 0.10, \"gc_overhead\": 10.00},\"1\": ");
    assert_layout_has(run_of_two_domains, "olly-json",
                      "\"1\": {\"total\": 20200000, \"minor\": 20000000, \"promoted\": 1000000, "
                      "\"major\": 1200000, \"promoted_pct\": 5.00}}, \"collections\": {\"minor\": "
                      "1, \"major\": 1, \"forced_major\": 1, \"compactions\": null}}\n");
}

static void run_like_ruby(struct gcs_stream *stream) {
    send_with(stream, collection("minor", 0, 0, 2 * MS, GCS_UNKNOWN), GCS_HEAP_AFTER, 1);
    struct gcs_event event =
        collection("major", GCS_MAJOR | GCS_IMMEDIATE_SWEEP, GCS_SECOND, 205 * MS, 200 * MS);
    event.cause = GCS_TEXT("shady,method");
    gcs_event_set(&event, GCS_SERIAL, 52);
    gcs_event_set(&event, GCS_LIVE_SLOTS_BEFORE, 1200000);
    gcs_event_set(&event, GCS_LIVE_SLOTS_AFTER, 400000);
    gcs_event_set(&event, GCS_FREE_SLOTS_BEFORE, 42);
    gcs_event_set(&event, GCS_FREE_SLOTS_AFTER, 800042);
    send_with(stream, event, GCS_UNIX_TIME, 1700000000000001999);
    event = collection("minor", 0, 3 * GCS_SECOND, 0, 0);
    event.cause = GCS_TEXT("a\033b\n");
    gcs_send(stream, &event);
}

TEST(gc_hook_prints_a_line_for_each_collection) {
    assert_layout(run_like_ruby, "gc-hook",
                  "[-:   1] minor gc (            -) took 0.002s (-s cpu)"
                  "  live:        - ->        -  free:        - ->        -\n"
                  "[1700000000.000001:  52] MAJOR GC ( shady,method) took 0.205s (0.200s cpu)"
                  "  live:  1200000 ->   400000  free:       42 ->   800042   +immediate_sweep\n"
                  "[1700000002.000001:   3] minor gc (   a\\x1bb\\x0a) took 0.000s (0.000s cpu)"
                  "  live:        - ->        -  free:        - ->        -\n");
}

int main(void) {
    setenv("LC_ALL", "C", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mlton_sorts_other_kinds_into_its_rows),
        cmocka_unit_test(idris_takes_its_shares_of_the_total),
        cmocka_unit_test(a_ratio_over_zero_is_zero),
        cmocka_unit_test(a_layout_with_one_clock_uses_elapsed_time_where_there_is_no_other),
        cmocka_unit_test(a_run_that_was_not_observed_shows_no_figure),
        cmocka_unit_test(olly_adds_up_the_domains),
        cmocka_unit_test(olly_json_has_the_same_figures),
        cmocka_unit_test(gc_hook_prints_a_line_for_each_collection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
