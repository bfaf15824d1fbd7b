// What GHC's runtime prints for +RTS -S, -s and -t.
#include <stdlib.h>

#include "runtimes/ghc/summary.h"
#include "runtimes/log_format.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */

// A line of -S.
struct line {
    enum { COLLECTION, SYNC, LAST_ALLOCATION, HEADING, OTHER_TEXT } type;
    int64_t allocated, copied, live, cpu, elapsed, cpu_at_end, time_at_end, generation;
};

struct run {
    struct gcs_stream *stream; // NULL if there is no such run
    struct ghc_summary seen;
    int64_t oldest_generation, last_heap, first_time, last_time, last_cpu;
};

// The child of forkProcess writes to its parent's log.
enum { PARENT, CHILD, RUN_COUNT };

struct decoder {
    struct log_input *input;
    struct run runs[RUN_COUNT];
    struct run *latest; // a summary follows the last line of its own run
    struct ghc_summary summary;
};

// Times are printed with "%.3f", which is worth a quicker reader than the general one.
static inline int64_t seconds(const char *at) {
    int64_t whole = scan_take_whole(&at);
    int64_t thousandths = (at[1] - '0') * 100 + (at[2] - '0') * 10 + (at[3] - '0');
    return whole < 0 || whole > SCAN_MAX / GCS_SECOND
               ? GCS_UNKNOWN
               : whole * GCS_SECOND + thousandths * GCS_MILLISECOND;
}

// It moves `*text` on, but not past the line's '\n'.
static inline void read_line(struct line *line, const char **text) {
    const char *cursor = *text, *marker, *allocated, *copied, *live, *cpu, *elapsed, *cpu_at_end,
               *time_at_end, *generation;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        gap = [ \t]+;
        time = whole [.,] digit{3};

        gap? @allocated whole gap @copied whole gap @live whole gap @cpu time gap @elapsed time
        gap @cpu_at_end time gap @time_at_end time gap whole gap whole
        gap "(Gen:" gap? @generation digit{1,3} ")" {
            *line = (struct line){
                COLLECTION, scan_whole(allocated), scan_whole(copied), scan_whole(live),
                seconds(cpu), seconds(elapsed), seconds(cpu_at_end), seconds(time_at_end),
                scan_whole(generation)};
            *text = cursor;
            return;
        }
        gap? "# sync" gap @elapsed time {
            *line = (struct line){.type = SYNC, .elapsed = seconds(elapsed)};
            return;
        }
        gap? @allocated whole gap "0" [.,] "000" gap "0" [.,] "000" gap? "\n" {
            *line = (struct line){.type = LAST_ALLOCATION, .allocated = scan_whole(allocated)};
            return;
        }
        gap? "Alloc" gap "Copied" gap "Live" gap "GC" { line->type = HEADING; return; }
        * { line->type = OTHER_TEXT; return; }
    */
}

// Reads a collection that the program's own text stands in front of. False if there is none.
static bool find_collection(struct line *line, const char *begin, const char *end) {
    enum { LONGEST_LINE = 160 };
    for (const char *at = end - begin > LONGEST_LINE ? end - LONGEST_LINE : begin + 1; at < end;
         at++) {
        const char *text = at;
        if (!scan_is_digit(*at) || scan_is_digit(at[-1]))
            continue;
        read_line(line, &text);
        if (line->type == COLLECTION)
            return true;
    }
    return false;
}

static void open_run(struct decoder *decoder, struct run *run) {
    *run = (struct run){.stream = decoder->input->sink->open(decoder->input->sink),
                        .oldest_generation = 1,
                        .last_heap = GCS_UNKNOWN,
                        .first_time = GCS_UNKNOWN};
    ghc_summary_clear(&run->seen);
    gcs_send_detail(run->stream, GCS_DETAIL_RUNTIME, GCS_TEXT("ghc"));
    gcs_send_kind(run->stream, ghc_kind_name(0).bytes, 0);
    ghc_send_heap_accuracy(run->stream);
    decoder->latest = run;
}

// A child's allocation and counts include its parent's, and its clock runs from the machine's
// start.
static void discount_parent(struct run *child, struct ghc_summary *summary) {
    for (size_t kind = 0; kind < GHC_KIND_COUNT; kind++)
        summary->generations[kind].amount = child->seen.generations[kind].amount;
    summary->entries[GHC_INIT_TIME].elapsed = summary->entries[GHC_INIT_TIME].cpu = GCS_UNKNOWN;
    summary->entries[GHC_TOTAL_TIME].elapsed = GCS_UNKNOWN;
    gcs_send_accuracy(child->stream, GCS_BYTES_ALLOCATED, GCS_UPPER_BOUND);
}

static void close_run(struct decoder *decoder, struct run *run, struct ghc_summary *summary) {
    if (run->first_time >= 0)
        gcs_send_phase(run->stream, GCS_PHASE_END, run->last_time, run->last_cpu);
    if (run == &decoder->runs[CHILD])
        discount_parent(run, summary);
    ghc_summary_send(summary, &run->seen, run->stream);
    gcs_send_mark(run->stream, GCS_EVENT_CLOSE);
    run->stream = NULL;
    decoder->latest = &decoder->runs[PARENT];
}

static void end_summary(struct decoder *decoder) {
    if (decoder->summary.next_entry == 0)
        return;
    // Its first two lines alone could as well be Idris's.
    if (!decoder->latest->stream && decoder->summary.next_entry > GHC_MAX_LIVE)
        open_run(decoder, &decoder->runs[PARENT]);
    if (decoder->latest->stream)
        close_run(decoder, decoder->latest, &decoder->summary);
    ghc_summary_clear(&decoder->summary);
}

static void close_all_runs(struct decoder *decoder) {
    end_summary(decoder);
    for (size_t i = RUN_COUNT; i-- > 0;)
        if (decoder->runs[i].stream)
            close_run(decoder, &decoder->runs[i], &decoder->summary);
}

// In a new process both clocks go back. In a forked child CPU time does, and elapsed time leaps.
static struct run *run_of(struct decoder *decoder, const struct line *line) {
    struct run *parent = &decoder->runs[PARENT], *child = &decoder->runs[CHILD];
    end_summary(decoder);
    if (child->stream && line->time_at_end >= child->first_time)
        return child;
    if (parent->stream && line->time_at_end < parent->last_time)
        close_all_runs(decoder);
    bool is_child = parent->stream && line->cpu_at_end < parent->last_cpu;
    struct run *run = is_child ? child : parent;
    if (!run->stream)
        open_run(decoder, run);
    return run;
}

static void note_seen(struct run *run, enum ghc_entry entry, const struct line *line) {
    int64_t cpu = entry == GHC_SYNCS ? GCS_UNKNOWN : line->cpu;
    ghc_summary_add(&run->seen, &(struct ghc_summary_line){entry,
                                                           line->generation,
                                                           {1, cpu, line->elapsed, line->elapsed}});
}

static void take_collection(struct decoder *decoder, const struct line *line) {
    struct run *run = decoder->latest = run_of(decoder, line);
    int64_t start = gcs_excess(line->time_at_end, line->elapsed);
    if (run->first_time < 0) {
        run->first_time = start;
        // Without the heading, the log's beginning is missing.
        if (run->last_heap < 0)
            gcs_send_phase(run->stream, GCS_PHASE_MUT, start,
                           gcs_excess(line->cpu_at_end, line->cpu));
    }
    run->last_time = line->time_at_end;
    run->last_cpu = line->cpu_at_end;
    note_seen(run, GHC_GENERATION, line);

    int64_t *max_live = &run->seen.entries[GHC_MAX_LIVE].amount;
    if (line->generation > run->oldest_generation) {
        run->oldest_generation = line->generation;
        *max_live = GCS_UNKNOWN;
    }
    bool major = line->generation == run->oldest_generation;
    if (major)
        *max_live = gcs_max(*max_live, line->live);

    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = ghc_kind_name((uint64_t)line->generation);
    event.flags = GCS_PAUSED | (major ? GCS_MAJOR : 0);
    gcs_event_set(&event, GCS_TIME, start);
    gcs_event_set(&event, GCS_ELAPSED, line->elapsed);
    gcs_event_set(&event, GCS_CPU, line->cpu);
    ghc_set_heap(&event, &run->last_heap, line->allocated, line->live);
    gcs_event_set(&event, GCS_COPIED, line->copied);
    gcs_event_set(&event, GCS_LIVE, major ? line->live : GCS_UNKNOWN);
    gcs_send(run->stream, &event);
}

static void take_sync(struct run *run, const struct line *line) {
    note_seen(run, GHC_SYNCS, line);
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_PAUSE);
    event.name = GCS_TEXT(GHC_SYNC_KIND);
    gcs_event_set(&event, GCS_ELAPSED, line->elapsed);
    gcs_send(run->stream, &event);
}

static void take_heading(struct decoder *decoder) {
    struct run *run = &decoder->runs[PARENT];
    close_all_runs(decoder);
    open_run(decoder, run);
    run->last_heap = 0;
    gcs_send_phase(run->stream, GCS_PHASE_MUT, 0, 0);
}

static void take_summary_line(struct decoder *decoder, const char *text, const char *next) {
    struct ghc_summary_line line = ghc_read_summary_line(text);
    const char *brief = NULL;
    if (line.entry < GHC_ENTRY_COUNT) {
        if (ghc_summary_is_left_by(&decoder->summary, &line))
            end_summary(decoder);
        ghc_summary_add(&decoder->summary, &line);
    } else if ((brief = scan_find(text, next, GCS_TEXT("<<ghc: "))) != NULL) {
        close_all_runs(decoder);
    }
    if (line.entry == GHC_GARBLED || (brief && !ghc_read_brief_summary(&decoder->summary, brief)))
        decoder->input->not_understood(decoder->input, text);
    if (decoder->summary.next_entry == GHC_ENTRY_COUNT)
        end_summary(decoder);
}

static bool is_readable(const struct line *line) {
    return (line->allocated | line->copied | line->live | line->cpu | line->elapsed |
            line->cpu_at_end | line->time_at_end) >= 0;
}

static bool mentions_generation(const char *text, const char *next) {
    return scan_find(text, next, GCS_TEXT("(Gen:")) != NULL;
}

static void feed(void *state, const char *begin, const char *end) {
    struct decoder *decoder = state;
    for (const char *text = begin, *next; text < end; text = next) {
        struct line line;
        next = text;
        read_line(&line, &next);
        next = *next == '\n' ? next + 1 : scan_next_line(next, end);
        if (line.type == HEADING)
            take_heading(decoder);
        else if (line.type == OTHER_TEXT && !mentions_generation(text, next))
            take_summary_line(decoder, text, next);
        else if ((line.type == OTHER_TEXT && !find_collection(&line, text, next)) ||
                 !is_readable(&line))
            decoder->input->not_understood(decoder->input, text);
        else if (line.type == COLLECTION)
            take_collection(decoder, &line);
        else if (line.type == SYNC && decoder->latest->stream)
            take_sync(decoder->latest, &line);
        else if (decoder->latest->stream)
            gcs_send_figure(decoder->latest->stream, GCS_BYTES_ALLOCATED, line.allocated, 0);
    }
}

static bool recognise(struct gcs_text sample) {
    const char *end = sample.bytes + sample.length;
    for (const char *text = sample.bytes, *next; text < end; text = next) {
        struct line line;
        next = text;
        read_line(&line, &next);
        next = scan_next_line(next, end);
        enum ghc_entry entry = ghc_read_summary_line(text).entry;
        if (line.type == COLLECTION || line.type == HEADING ||
            (entry >= GHC_MAX_LIVE && entry <= GHC_GENERATION) ||
            (mentions_generation(text, next) && find_collection(&line, text, next)) ||
            scan_find(text, next, GCS_TEXT(" elapsed) :ghc>>")))
            return true;
    }
    return false;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->input = input;
    decoder->latest = &decoder->runs[PARENT];
    ghc_summary_clear(&decoder->summary);
    return decoder;
}

static void finish(void *decoder) {
    close_all_runs(decoder);
    free(decoder);
}

const struct log_format ghc_log = {
    .title = "GHC +RTS -S or -s",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
