// HotSpot's unified log, from JDK 9 on: -Xlog:gc and anything more, with any decorators.
#include <stdlib.h>

#include "runtimes/jvm/log_cycles.h"
#include "runtimes/jvm/log_pauses.h"
#include "runtimes/scan.h"
#include "system/memory.h"

/*!include:re2c "runtimes/scan.rules" */
/*!include:re2c "runtimes/jvm/log.rules" */
/*!re2c
    collector = "Using " ("Serial" | "Parallel" | "Concurrent Mark Sweep" | "G1" | "Shenandoah"
                          | "The Z Garbage Collector" | "Epsilon" " GC"?);
    generation = [YyO] ": ";
*/

struct decoder {
    struct log_processes processes;
    int64_t region_size; // JDK 11 gives it before the line that begins a run
    size_t indent;       // where the last message began, as the next one probably will
    const char *line, *message;
};

// The decorations are read only for the few lines that are used.
static struct log_process *writer(struct decoder *decoder, enum log_message_role role) {
    struct decorations found;
    read_decorations(decoder->line, decoder->message, &found);
    return log_process_of(&decoder->processes, &found, role);
}

static struct log_run *run_of(struct decoder *decoder) { return &writer(decoder, LOG_OTHER)->run; }

static void read_heading(struct decoder *decoder, enum jvm_collector collector, bool initializing) {
    struct decorations found;
    read_decorations(decoder->line, decoder->message, &found);
    struct decorations untimed = {NO_MOMENT, found.owner, found.owner_is_pid};
    struct log_process *process = log_process_of(&decoder->processes, &untimed, LOG_HEADING);
    if (process->run.has_work || (process->run.has_origin && !process->initializing))
        log_process_restart(process, found.moment);
    process->initializing = initializing;
    log_run_enter(&process->run, found.moment);
    log_run_set_origin(&process->run, found.moment);
    log_run_set_collector(&process->run, collector);
}

static enum jvm_collector collector_named(const char *name) {
    switch (*name) {
    case 'S':
        return name[1] == 'e' ? JVM_SERIAL : JVM_SHENANDOAH;
    case 'P':
        return JVM_PARALLEL;
    case 'C':
        return JVM_CMS;
    case 'G':
        return JVM_G1;
    case 'T':
        return JVM_ZGC;
    default:
        return JVM_EPSILON;
    }
}

static void read_generation(struct decoder *decoder, bool is_young, enum jvm_collector collector,
                            const char *cursor) {
    const char *marker, *after, *before = cursor;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        bytes ("(" bytes ")")? "->" @after bytes {
            struct log_process *process = writer(decoder, LOG_WORK);
            *(is_young ? &process->young : &process->old) =
                (struct log_change){scan_size(before), scan_size(after)};
            log_run_set_collector(&process->run, collector);
            return;
        }
        * { return; }
    */
}

static void add_old_regions(struct decoder *decoder, int64_t before, int64_t after) {
    struct log_process *process = writer(decoder, LOG_WORK);
    if (decoder->region_size > 0)
        process->old = (struct log_change){scan_multiply(before, decoder->region_size),
                                           scan_multiply(after, decoder->region_size)};
}

static void add_cpu(struct decoder *decoder, int64_t id, int64_t user, int64_t system) {
    struct log_run *run = &writer(decoder, LOG_WORK)->run;
    if (!run->holding || run->held.id != id || user < 0 || system < 0)
        return;
    // CMS gives the CPU time of its concurrent phases too, under the number of its pauses.
    if (run->held.cpu < 0)
        run->held.cpu = user + system;
    if (run->collector != JVM_CMS)
        log_run_release(run);
}

enum phase_role { PHASE, G1_MARKING, WHOLE_CYCLE, SHENANDOAH_PHASE };

// Phases nest, and only the innermost that leave out the pauses are counted.
static void read_concurrent(struct decoder *decoder, int64_t id, enum phase_role role,
                            struct gcs_text name) {
    struct log_outcome outcome;
    read_outcome(name.bytes + name.length, &outcome);
    if (outcome.elapsed < 0)
        return;
    struct log_run *run = &writer(decoder, LOG_WORK)->run;
    if (role == SHENANDOAH_PHASE) {
        shenandoah_step(run, &(struct shenandoah_step){name, id, outcome.elapsed, outcome.capacity,
                                                       outcome.heap});
    } else if (role == WHOLE_CYCLE ? !run->has_phases : role == PHASE || run->collector != JVM_G1) {
        run->has_phases |= role != WHOLE_CYCLE;
        log_run_concurrent(run, name, outcome.elapsed);
    }
}

static bool read_zgc_cycle(struct decoder *decoder, int64_t id, enum jvm_kind kind,
                           const char *cursor) {
    const char *marker, *cause_end, *before, *after, *elapsed, *cause = cursor + 1;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        share = "(" whole "%)";
        "(" phrase @cause_end ") " @before bytes share "->" @after bytes share
        (" " @elapsed decimal "s")? {
            zgc_end_cycle(&writer(decoder, LOG_WORK)->run, kind, id,
                          gcs_text_between(cause, cause_end),
                          (struct log_change){scan_size(before), scan_size(after)},
                          scan_scaled(elapsed, GCS_SECOND));
            return true;
        }
        "(" phrase ")" (" Aborted" | " "* "\n") { return true; }
        * { return false; }
    */
}

// What follows "GC(7) ". False if it tells of a collection and cannot be read.
static bool read_work(struct decoder *decoder, int64_t id, const char *cursor) {
    const char *marker, *text, *first, *second, *start = cursor;
    enum phase_role role = PHASE;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        generation? @text "Pause " {
            enum jvm_kind cycle = text == start ? JVM_CYCLE : *start == 'y' ? JVM_MINOR : JVM_MAJOR;
            return read_unified_pause(writer(decoder, LOG_WORK), id, cycle, text);
        }
        "User=" @first decimal "s Sys=" @second decimal "s" {
            add_cpu(decoder, id, scan_scaled(first, GCS_SECOND),
                    scan_scaled(second, GCS_SECOND));
            return true;
        }

        "Old regions: " @first whole "->" @second digit {
            add_old_regions(decoder, scan_whole(first), scan_whole(second));
            return true;
        }
        "DefNew: " { read_generation(decoder, true, JVM_OTHER_COLLECTOR, cursor); return true; }
        "Tenured: " { read_generation(decoder, false, JVM_SERIAL, cursor); return true; }
        "PSYoungGen: " { read_generation(decoder, true, JVM_PARALLEL, cursor); return true; }
        ("ParOldGen" | "PSOldGen") ": " {
            read_generation(decoder, false, JVM_PARALLEL, cursor);
            return true;
        }
        "ParNew: " { read_generation(decoder, true, JVM_CMS, cursor); return true; }
        "CMS: " { read_generation(decoder, false, JVM_CMS, cursor); return true; }

        "Garbage Collection " { return read_zgc_cycle(decoder, id, JVM_CYCLE, cursor); }
        "Minor Collection " { return read_zgc_cycle(decoder, id, JVM_MINOR, cursor); }
        "Major Collection " { return read_zgc_cycle(decoder, id, JVM_MAJOR, cursor); }
        generation? " "? "Reclaimed:" { zgc_reclaimed(run_of(decoder), cursor); return true; }
        generation "Eden" spaces ("-" | @first bytes " (" whole "%)") spaces @second bytes {
            zgc_eden(run_of(decoder), first ? scan_size(first) : 0, scan_size(second));
            return true;
        }

        // Parts of ZGC's phases, at the debug level.
        zgc_part = "Classes" | "References" | "Roots" | "Weak Roots" | "Relocate Remset"
                 | "Mark " ("Follow" | "Roots" | "Try" | "Idle" | "(Z");
        generation? "Concurrent " zgc_part { return true; }
        "Concurrent " ("Mark " | "Undo ")? "Cycle" { role = WHOLE_CYCLE; goto concurrent; }
        "Concurrent Mark" { role = G1_MARKING; goto concurrent; }
        shenandoah_phase { role = SHENANDOAH_PHASE; goto concurrent; }
        generation? "Concurrent" (" " [A-Za-z-]+)+ { goto concurrent; }
        * { return true; }
    */
concurrent:
    read_concurrent(decoder, id, role, gcs_text_between(start, cursor));
    return true;
}

// The text after "GC(7) ", or NULL.
static inline const char *after_number(const char *at, int64_t *id) {
    if (at[0] != 'G' || at[1] != 'C' || at[2] != '(' || !scan_is_digit(at[3]))
        return NULL;
    at += strlen("GC(");
    *id = scan_take_whole(&at);
    return at[0] == ')' && at[1] == ' ' ? at + 2 : NULL;
}

// A message that belongs to no collection. False if none that is used starts here.
static bool read_other(struct decoder *decoder, const char *cursor, const char *end) {
    const char *marker, *first, *second, *start = cursor;
    /*!stags:re2c format = "SCAN_TAG(@@);"; */
    /*!local:re2c
        collector " "* "\n" {
            read_heading(decoder, collector_named(start + strlen("Using ")), false);
            return true;
        }
        "Initializing The Z Garbage Collector" {
            read_heading(decoder, JVM_ZGC, true);
            return true;
        }
        "Version: " @first digit [^ \n]* " (" [a-z]+ ")" {
            gcs_send_detail(run_of(decoder)->stream, GCS_DETAIL_VERSION,
                            (struct gcs_text){first, strcspn(first, "+- ")});
            return true;
        }
        "Heap " 'Region Size: ' @first bytes {
            decoder->region_size = scan_size(first);
            return true;
        }
        "Heap" " "* "\n" { log_run_begin_exit(run_of(decoder)); return true; }
        "Safepoint " [^,\n]* ", Time since last: " whole " ns, Reaching safepoint: " @first whole
        " ns, " {
            second = scan_find(cursor, end, GCS_TEXT("Total: "));
            if (second && scan_is_digit(second[strlen("Total: ")]))
                log_run_safepoint(run_of(decoder), scan_whole(second + strlen("Total: ")),
                                  scan_whole(first));
            return true;
        }
        stopped @first decimal stopping @second decimal " seconds" {
            log_run_safepoint(run_of(decoder), scan_scaled(first, GCS_SECOND),
                              scan_scaled(second, GCS_SECOND));
            return true;
        }
        ("Allocation" | "Relocation") " Stall (" {
            // A thread's name may hold anything.
            first = memrchr(cursor, ')', (size_t)(end - cursor));
            struct log_outcome outcome;
            if (first && read_outcome(first + 1, &outcome) && outcome.elapsed >= 0)
                log_run_stall(run_of(decoder), outcome.elapsed);
            return true;
        }
        trigger { shenandoah_trigger(run_of(decoder), gcs_text_between(cursor, end)); return true; }
        * { return false; }
    */
}

static bool may_begin_message(const char *line, const char *at) {
    return at == line || (at - line > 2 && at[-1] == ' ' && at[-2] == ']');
}

static bool is_exiting(const struct decoder *decoder) {
    return decoder->processes.count > 0 && decoder->processes.list[0]->run.exiting;
}

// The program's output, or the stump of another line, may come before the decorations.
static void search_line(struct decoder *decoder, const char *from, const char *end) {
    bool understood = true;
    decoder->line = from;
    for (const char *at = from; at < end; at++) {
        int64_t id = GCS_UNKNOWN;
        const char *work = after_number(at, &id);
        if (!work && !may_begin_message(decoder->line, at))
            continue;
        decoder->message = at;
        if (work) {
            decoder->indent = (size_t)(at - from);
            understood = read_work(decoder, id, work) && understood;
        } else if (read_other(decoder, at, end)) {
            break;
        }
    }
    if (!understood)
        decoder->processes.input->not_understood(decoder->processes.input, decoder->line);
    if (is_exiting(decoder))
        log_run_exit_line(&decoder->processes.list[0]->run, decoder->line, end);
}

// Where a cut file was joined to the next, two messages share a line. Looking into every line would
// be slow, but a pause ends in a time with three decimals, and one by itself is short.
static bool may_hide_pause(const char *work, const char *end) {
    enum { TIME_LENGTH = sizeof ".000ms\n" - 1, PAUSE_MIN = 40, LONE_PAUSE_MAX = 96 };
    return end - work > (*work == 'P' ? LONE_PAUSE_MAX : PAUSE_MIN) && end[-3] == 'm' &&
           (end[-TIME_LENGTH] == '.' || end[-TIME_LENGTH] == ',');
}

static void read_line(struct decoder *decoder, const char *line, const char *end) {
    decoder->line = line;
    int64_t id = GCS_UNKNOWN;
    const char *work =
        (size_t)(end - line) > decoder->indent ? after_number(line + decoder->indent, &id) : NULL;
    if (!work) {
        search_line(decoder, line, end);
        return;
    }
    decoder->message = line + decoder->indent;
    bool understood = read_work(decoder, id, work);
    if (!understood)
        decoder->processes.input->not_understood(decoder->processes.input, line);
    if (!understood || may_hide_pause(work, end))
        search_line(decoder, work, end);
}

static void feed(void *decoder, const char *line, const char *end) {
    while (line < end) {
        const char *next = scan_next_line(line, end);
        read_line(decoder, line, next);
        line = next;
    }
}

static bool recognise(struct gcs_text sample) {
    const char *end = sample.bytes + sample.length;
    for (const char *at = sample.bytes; at < end; at++) {
        const char *marker, *cursor = at;
        /*!local:re2c
            work = "Pause " | "Concurrent " | [A-Za-z]+ " Collection (" | "User=" | "Old regions: "
                 | [A-Za-z]+ ": " bytes;
            "GC(" whole ") " generation? work { return true; }
            "][gc" ("," [a-z]+)* " "* "] " { return true; }
            "] " (stopped | "Safepoint " [^,\n]* ", Time since last: ") { return true; }
            collector " "* "\n" {
                if (may_begin_message(scan_line_start(sample.bytes, at), at))
                    return true;
                continue;
            }
            * { continue; }
        */
    }
    return false;
}

static void *start(struct log_input *input) {
    struct decoder *decoder = allocate(1, sizeof *decoder);
    decoder->processes.input = input;
    return decoder;
}

static void finish(void *state) {
    struct decoder *decoder = state;
    log_processes_close(&decoder->processes);
    free(decoder);
}

const struct log_format unified_log = {
    .title = "HotSpot unified log",
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
