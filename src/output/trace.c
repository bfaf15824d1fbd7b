// Chrome's trace JSON, for Perfetto: a track for each process and thread, and heap counters.
#include <stdlib.h>

#include "core/command_text.h"
#include "output/line.h"
#include "output/output.h"
#include "system/memory.h"

// Tracks within a process. A runtime's threads are numbered from the last.
enum { NO_TRACK, PHASE_TRACK, PAUSE_TRACK, FIRST_THREAD_TRACK };

struct traced_process {
    bool has_origin;
    int64_t origin;
    int64_t last_start, last_end; // on PAUSE_TRACK
};

struct trace {
    struct traced_process *processes; // by number
    size_t count, capacity;
    int64_t slices; // for the ids of concurrent ones
};

static void begin_trace(struct output *output) {
    output->state = allocate(1, sizeof(struct trace));
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"name\":\"version\",\"pid\":0,\"args\":{\"gcstats\":\"" GCSTATS_VERSION
          "\"}}",
          output->destination.file);
}

// The processes of a command share its clock. Each run in a log starts at zero.
static struct traced_process *traced(struct trace *trace, const struct run_process *process) {
    for (; trace->count <= process->number; trace->count++) {
        trace->processes =
            make_room(trace->processes, &trace->capacity, trace->count, sizeof *trace->processes);
        trace->processes[trace->count] = (struct traced_process){0};
    }
    struct traced_process *entry = &trace->processes[process->number];
    if (!entry->has_origin) {
        const struct gcs_process *command = process->run->command->live;
        int64_t origin = command ? gcs_process_origin(command) : GCS_UNKNOWN;
        entry->origin = gcs_max(origin >= 0 ? origin : gcs_process_origin(process->live), 0);
        entry->has_origin = true;
    }
    return entry;
}

static void add_microseconds(struct line *line, int64_t nanoseconds) {
    line_add_whole(line, nanoseconds / 1000);
    if (nanoseconds % 1000 == 0)
        return;
    char *point = line->end;
    line_add_whole(line, 1000 + nanoseconds % 1000);
    *point = '.';
}

// A process goes by its number, because an exec or a restart repeats a pid.
static void open_record(struct line *line, char phase, struct gcs_text name,
                        const struct run_process *process, int64_t track, int64_t time) {
    LINE_ADD(line, ",\n{\"ph\":\"");
    *line->end++ = phase;
    LINE_ADD(line, "\",\"name\":");
    line_add_json_text(line, name);
    LINE_ADD(line, ",\"pid\":");
    line_add_whole(line, (int64_t)process->number);
    if (track != NO_TRACK) {
        LINE_ADD(line, ",\"tid\":");
        line_add_whole(line, track);
    }
    LINE_ADD(line, ",\"ts\":");
    add_microseconds(line, time);
}

static void add_duration(struct line *line, int64_t elapsed) {
    LINE_ADD(line, ",\"dur\":");
    add_microseconds(line, elapsed);
}

static void add_argument(struct line *line, struct gcs_text key, int64_t value) {
    if (value < 0)
        return;
    line_add_bytes(line, line->end[-1] == '{' ? GCS_TEXT("\"") : GCS_TEXT(",\""));
    line_add_bytes(line, key);
    LINE_ADD(line, "\":");
    line_add_whole(line, value);
}

static void close_with_details(struct line *line, const struct gcs_event *event) {
    LINE_ADD(line, ",\"args\":{");
    if (event->cause.length > 0) {
        LINE_ADD(line, "\"cause\":");
        line_add_json_text(line, event->cause);
    }
    add_argument(line, GCS_TEXT("cpu_ns"), gcs_event_get(event, GCS_CPU));
    add_argument(line, GCS_TEXT("allocated"), gcs_event_get(event, GCS_ALLOCATED));
    add_argument(line, GCS_TEXT("promoted"), gcs_event_get(event, GCS_PROMOTED));
    LINE_ADD(line, "}}");
}

static void add_heap_counter(struct line *line, const struct run_process *process,
                             const struct gcs_event *event, enum gcs_value used, int64_t time) {
    if (!gcs_event_has(event, used))
        return;
    open_record(line, 'C', GCS_TEXT("heap"), process, NO_TRACK, time);
    if (gcs_event_has(event, GCS_THREAD)) {
        LINE_ADD(line, ",\"id\":");
        line_add_whole(line, event->values[GCS_THREAD]);
    }
    LINE_ADD(line, ",\"args\":{");
    add_argument(line, GCS_TEXT("used"), event->values[used]);
    if (used == GCS_HEAP_AFTER)
        add_argument(line, GCS_TEXT("committed"), gcs_event_get(event, GCS_COMMITTED));
    LINE_ADD(line, "}}");
}

// Concurrent phases can overlap without nesting, which only asynchronous slices may do.
static void add_concurrent(struct line *line, struct trace *trace,
                           const struct run_process *process, const struct gcs_event *event,
                           int64_t start, int64_t end) {
    trace->slices++;
    for (int edge = 0; edge < 2; edge++) {
        open_record(line, edge ? 'e' : 'b',
                    event->name.length ? event->name : GCS_TEXT("concurrent"), process, PAUSE_TRACK,
                    edge ? end : start);
        LINE_ADD(line, ",\"cat\":\"concurrent\",\"id\":");
        line_add_whole(line, trace->slices);
        LINE_ADD(line, "}");
    }
}

// Slices on a track must not overlap, which a log's rounded times can make them do. Pauses with no
// time at all are laid end to end.
static int64_t place(struct traced_process *entry, const struct gcs_event *event, int64_t elapsed) {
    bool is_timed = gcs_event_has(event, GCS_TIME);
    int64_t stated =
        is_timed ? gcs_excess(event->values[GCS_TIME], entry->origin) : entry->last_end;
    if (!gcs_event_is_pause(event) || (is_timed && gcs_event_has(event, GCS_THREAD)))
        return stated;
    int64_t start = stated >= entry->last_start ? gcs_max(stated, entry->last_end) : stated;
    entry->last_start = stated;
    entry->last_end = gcs_add(start, elapsed);
    return start;
}

static void add_work(struct line *line, struct trace *trace, const struct run_process *process,
                     const struct gcs_event *event) {
    int64_t elapsed = gcs_max(gcs_event_get(event, GCS_ELAPSED), 0);
    int64_t start = place(traced(trace, process), event, elapsed);
    int64_t end = gcs_add(start, elapsed);
    int64_t track = gcs_event_has(event, GCS_THREAD)
                        ? gcs_add(FIRST_THREAD_TRACK, event->values[GCS_THREAD])
                        : PAUSE_TRACK;
    struct gcs_text name = event->name.length > 0 ? event->name : GCS_TEXT("pause");
    if (event->type == GCS_EVENT_CONCURRENT) {
        if (gcs_event_has(event, GCS_TIME) && elapsed > 0)
            add_concurrent(line, trace, process, event, start, end);
    } else if (event->type == GCS_EVENT_SPAN) {
        open_record(line, 'X', name, process, track, start);
        add_duration(line, elapsed);
        LINE_ADD(line, ",\"cat\":\"step\"}");
    } else if (gcs_event_is_pause(event)) {
        open_record(line, 'X', name, process, track, start);
        add_duration(line, elapsed);
        line_add_bytes(line, event->type == GCS_EVENT_COLLECTION
                                 ? GCS_TEXT(",\"cat\":\"pause,collection\"")
                                 : GCS_TEXT(",\"cat\":\"pause\""));
        close_with_details(line, event);
    } else if (event->type == GCS_EVENT_COLLECTION) {
        open_record(line, 'i', name, process, track, start);
        LINE_ADD(line, ",\"s\":\"t\",\"cat\":\"collection\"");
        close_with_details(line, event);
    }
    add_heap_counter(line, process, event, GCS_HEAP_BEFORE, start);
    add_heap_counter(line, process, event, GCS_HEAP_AFTER, end);
}

static void write_name(FILE *out, const struct run_process *process, struct gcs_text what,
                       int64_t track, const char *name) {
    struct line line;
    line_start(&line);
    open_record(&line, 'M', what, process, track, 0);
    LINE_ADD(&line, ",\"args\":{\"name\":");
    line_add_json_text(&line, gcs_text_of(name));
    LINE_ADD(&line, "}}");
    line_write(&line, out);
}

static void write_names(FILE *out, const struct run_process *process) {
    const struct gcs_report *report = process->report;
    char command[96];
    char name[LINE_TEXT_MAX];
    int length =
        snprintf(name, sizeof name, "%.64s: %.128s", report->runtime ? report->runtime : "process",
                 report->file ? report->file : gcs_command_line(command, sizeof command, report));
    if (report->pid >= 0)
        snprintf(name + length, sizeof name - (size_t)length, " (pid %lld)",
                 (long long)report->pid);
    write_name(out, process, GCS_TEXT("process_name"), PHASE_TRACK, name);
    write_name(out, process, GCS_TEXT("thread_name"), PHASE_TRACK, "phases");
    write_name(out, process, GCS_TEXT("thread_name"), PAUSE_TRACK, "collector");
    for (size_t i = 0; i < report->thread_count; i++) {
        snprintf(name, sizeof name, "thread %lld", (long long)report->threads[i].thread);
        write_name(out, process, GCS_TEXT("thread_name"),
                   gcs_add(FIRST_THREAD_TRACK, report->threads[i].thread), name);
    }
}

static void add_phases(struct line *line, const struct traced_process *entry,
                       const struct run_process *process) {
    static const char *const names[] = {"INIT", "MUT", "EXIT"};
    int64_t end = process->live->last_time;
    for (size_t phase = GCS_COUNT_OF(names); phase-- > 0;) {
        int64_t start = process->live->phase_starts[phase].elapsed;
        // If the end of INIT is not known, the report counts it all as MUT.
        bool is_whole_run =
            phase == GCS_PHASE_INIT && process->live->phase_starts[GCS_PHASE_MUT].elapsed < 0;
        if (start < 0 || start >= end)
            continue;
        open_record(line, 'X', gcs_text_of(names[is_whole_run ? GCS_PHASE_MUT : phase]), process,
                    PHASE_TRACK, gcs_excess(start, entry->origin));
        add_duration(line, end - start);
        LINE_ADD(line, ",\"cat\":\"phase\"}");
        end = start;
    }
}

static void write_event(struct output *output, const struct run_process *process,
                        const struct gcs_event *event) {
    struct line line;
    line_start(&line);
    switch (process->number > 0 ? event->type : GCS_EVENT_RAW) {
    case GCS_EVENT_COLLECTION:
    case GCS_EVENT_PAUSE:
    case GCS_EVENT_CONCURRENT:
    case GCS_EVENT_SPAN:
    case GCS_EVENT_SAMPLE:
        add_work(&line, output->state, process, event);
        break;
    case GCS_EVENT_CLOSE:
        write_names(output->destination.file, process);
        add_phases(&line, traced(output->state, process), process);
        break;
    default:
        return;
    }
    line_write(&line, output->destination.file);
}

static void end_trace(struct output *output) {
    struct trace *trace = output->state;
    fputs("\n]}\n", output->destination.file);
    free(trace->processes);
    free(trace);
}

const struct output_format trace_format = {
    .option = "trace",
    .help = "write a trace for Perfetto",
    .wants_spans = true,
    .begin = begin_trace,
    .event = write_event,
    .end = end_trace,
};
