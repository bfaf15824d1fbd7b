#include "runtimes/jvm/log_pauses.h"

#include "runtimes/jvm/log_cycles.h"
#include "runtimes/scan.h"

/*!include:re2c "runtimes/scan.rules" */
/*!include:re2c "runtimes/jvm/log.rules" */

// These few functions read most of the bytes of a plain log. They check and convert in one pass,
// which a scanner's rule cannot.

// What follows " (System.gc())" or the like; NULL if there is none.
static const char *after_remark(const char *at) {
    if (at[0] != ' ' || at[1] != '(')
        return NULL;
    for (at += 2; *(at += strcspn(at, ")\n")) == ')'; at++)
        if (at[-1] != '(')
            return at + 1;
    return NULL;
}

// Moves past a size such as 6M, and the character `next` after it.
SCAN_READER bool take_size(const char **cursor, char next, int64_t *size) {
    const char *at = *cursor;
    *size = scan_take_count(&at, SCAN_MIB);
    bool has_unit = *at == 'M' || *at == 'K' || *at == 'G' || *at == 'B';
    if (at == *cursor || !has_unit || at[1] != next)
        return false;
    if (*at != 'M')
        *size = scan_size(*cursor);
    *cursor = at + 2;
    return true;
}

const char *read_outcome(const char *text, struct log_outcome *outcome) {
    for (const char *next; (next = after_remark(text));)
        text = next;
    const char *at = text + 1;
    outcome->elapsed = GCS_UNKNOWN;
    if (*text == ' ' && take_size(&at, '-', &outcome->heap.before) && *at++ == '>' &&
        take_size(&at, '(', &outcome->heap.after) && take_size(&at, ')', &outcome->capacity))
        text = at;
    else
        *outcome = (struct log_outcome){NO_CHANGE, GCS_UNKNOWN, GCS_UNKNOWN};
    at = text + 1;
    if (*text != ' ' || !scan_is_digit(*at))
        return text;
    int64_t elapsed = scan_take_scaled(&at, GCS_MILLISECOND);
    if (at[0] != 'm' || at[1] != 's')
        return text;
    outcome->elapsed = elapsed;
    return at + 2;
}

static bool is_blank(const char *rest) { return rest[strspn(rest, " ")] == '\n'; }

static const char *read_cause(const char *text, struct gcs_name *cause) {
    const char *rest = after_remark(text);
    if (rest)
        gcs_name_set(cause, gcs_text_between(text + 2, rest - 1));
    return rest ? rest : text;
}

// Up to JDK 12, Serial and CMS log a full collection inside the young one that led to it, and CMS
// may scavenge inside its remark. The inner one ends first.
static bool absorb_inner(struct log_run *run, struct log_pause *outer) {
    struct log_pause *inner = &run->held;
    if (!run->holding || inner->id <= outer->id || inner->elapsed > outer->elapsed)
        return false;
    if (inner->kind == JVM_FULL && outer->kind == JVM_YOUNG && inner->id == outer->id + 1)
        outer->kind = JVM_FULL;
    else if (inner->kind == JVM_YOUNG && outer->kind == JVM_REMARK && run->collector == JVM_CMS &&
             gcs_text_equal(gcs_name_text(&inner->cause), GCS_TEXT("CMS Final Remark")))
        outer->cause = inner->cause;
    else
        return false;
    outer->holds_young = true;
    run->holding = false;
    return true;
}

static bool may_be_inner(const struct log_run *run, const struct log_pause *pause) {
    if (pause->kind == JVM_FULL)
        return pause->id > run->last_id + 1 && run->collector != JVM_G1;
    return run->collector == JVM_CMS;
}

static void add_pause(struct log_process *process, struct log_pause *pause) {
    struct log_run *run = &process->run;
    bool collects = jvm_is_paused_collection(pause->kind);
    // Two outputs that end up in one file say everything twice.
    if (collects && pause->id == run->last_id && pause->elapsed == run->last_elapsed)
        return;
    bool waits = process->has_details || may_be_inner(run, pause);
    pause->start = log_moment_before(run->latest, pause->elapsed);
    pause->young = process->young;
    pause->old = process->old;
    process->young = process->old = NO_CHANGE;
    if (!absorb_inner(run, pause) && collects) {
        log_run_check_restart(run, run->latest, pause->id);
        run->last_elapsed = pause->elapsed;
    }
    log_run_add_pause(run, pause, waits && run->collector != JVM_SHENANDOAH);
}

static bool read_collection(struct log_process *process, int64_t id, enum jvm_kind kind,
                            const char *rest) {
    struct log_pause pause;
    struct log_outcome outcome;
    log_pause_init(&pause);
    rest = read_outcome(read_cause(rest, &pause.cause), &outcome);
    if (outcome.elapsed < 0) {
        process->has_details = true;
        return outcome.heap.before < 0 && is_blank(rest);
    }
    // G1 of JDK 9 and 10 gives this name to a young collection.
    bool is_young = kind == JVM_INITIAL_MARK && pause.cause.length > 0;
    pause.kind = is_young ? JVM_YOUNG : kind;
    pause.id = id;
    pause.elapsed = outcome.elapsed;
    pause.heap = outcome.heap;
    pause.capacity = outcome.capacity;
    if (kind == JVM_DEGENERATED || (kind == JVM_FULL && pause.cause.length == 0))
        shenandoah_interrupt(&process->run, &pause);
    else if (kind == JVM_INITIAL_MARK && !is_young)
        log_run_set_collector(&process->run, JVM_CMS);
    add_pause(process, &pause);
    return true;
}

static bool read_cycle_pause(struct log_run *run, int64_t id, enum jvm_kind zgc_kind,
                             struct gcs_text name) {
    struct log_outcome outcome;
    const char *rest = read_outcome(name.bytes + name.length, &outcome);
    if (outcome.elapsed < 0)
        return is_blank(rest);
    if (zgc_kind != JVM_NO_KIND)
        zgc_pause(run, zgc_kind, id, outcome.elapsed);
    else
        shenandoah_step(run, &(struct shenandoah_step){name, id, outcome.elapsed, outcome.capacity,
                                                       outcome.heap});
    return true;
}

bool read_unified_pause(struct log_process *process, int64_t id, enum jvm_kind cycle,
                        const char *text) {
    struct log_run *run = &process->run;
    const char *marker, *cursor = text;
    /*!local:re2c
        "Pause Young (" ("Normal" | "Prepare Mixed" | "Concurrent " [A-Za-z]+) ")" {
            log_run_set_collector(run, JVM_G1);
            return read_collection(process, id, JVM_YOUNG, cursor);
        }
        "Pause Young (Mixed)" | "Pause Mixed" {
            return read_collection(process, id, JVM_MIXED, cursor);
        }
        "Pause Young" { return read_collection(process, id, JVM_YOUNG, cursor); }
        "Pause Full" { return read_collection(process, id, JVM_FULL, cursor); }
        "Pause Degenerated GC" { return read_collection(process, id, JVM_DEGENERATED, cursor); }
        "Pause Initial Mark" { return read_collection(process, id, JVM_INITIAL_MARK, cursor); }
        "Pause Remark" { return read_collection(process, id, JVM_REMARK, cursor); }
        "Pause Cleanup" { return read_collection(process, id, JVM_CLEANUP, cursor); }
        "Pause " ("Mark Start" | "Mark End" | "Relocate Start") {
            return read_cycle_pause(run, id, cycle, gcs_text_between(text, cursor));
        }
        shenandoah_pause {
            return read_cycle_pause(run, id, JVM_NO_KIND, gcs_text_between(text, cursor));
        }

        // Parts of a pause, at the debug level, and rows of Shenandoah's tables.
        "Pause " [A-Za-z ]+ "(" ("Z" | "VM Thread" | "RuntimeWorker") { return true; }
        "Pause " [A-Za-z ]+ "(" [GN] ")" { return true; }
        * { return false; }
    */
}
