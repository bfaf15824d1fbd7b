#include "runtimes/jvm/log_records.h"

#include "runtimes/jvm/log_cycles.h"
#include "runtimes/scan.h"

// If the first record comes later than this, logging was probably not on from the start.
static const int64_t FIRST_RECORD_MAX = 600 * GCS_SECOND;

struct log_run *legacy_enter(struct legacy_decoder *decoder) {
    decoder->now = (struct log_moment){scan_scaled(decoder->uptime, GCS_SECOND),
                                       scan_calendar(decoder->calendar)};
    log_run_enter(&decoder->run, decoder->now);
    if (decoder->at_start && decoder->now.uptime > FIRST_RECORD_MAX) {
        decoder->run.last_heap = GCS_UNKNOWN;
    } else if (decoder->at_start && decoder->now.uptime >= 0) {
        int64_t origin = log_moment_before(decoder->now, decoder->now.uptime).calendar;
        log_run_set_origin(&decoder->run, (struct log_moment){0, origin});
    }
    decoder->at_start = false;
    return &decoder->run;
}

void legacy_banner(struct legacy_decoder *decoder, const char *rest, const char *end) {
    if (!decoder->rotating)
        log_run_close(&decoder->run);
    log_run_enter(&decoder->run, NO_MOMENT);
    decoder->at_start = !decoder->rotating;
    decoder->depth = decoder->rotating ? decoder->depth : 0;
    if (decoder->at_start)
        decoder->run.last_heap = 0;
    decoder->rotating = false;
    const char *version = scan_find(rest - 1, end, GCS_TEXT("(1."));
    if (version)
        gcs_send_detail(decoder->run.stream, GCS_DETAIL_VERSION,
                        (struct gcs_text){version + 1, strcspn(version + 1, "-)\n")});
}

void legacy_open_record(struct legacy_decoder *decoder, enum jvm_kind kind) {
    if (decoder->depth > 0 && decoder->record.kind == JVM_REMARK && kind == JVM_YOUNG &&
        decoder->run.collector == JVM_CMS && !decoder->record.holds_young) {
        decoder->record.holds_young = decoder->scavenging = true;
        return;
    }
    if (decoder->depth > 0)
        decoder->run.input->not_understood(decoder->run.input, decoder->line);
    log_run_release(legacy_enter(decoder));
    log_pause_init(&decoder->record);
    decoder->record.kind = kind;
    decoder->record.start = decoder->now;
    decoder->record.id = decoder->id;
    decoder->depth = 1;
    decoder->scavenging = false;
    decoder->step.length = 0;
}

void legacy_set_kind(struct legacy_decoder *decoder, enum jvm_kind kind,
                     enum jvm_collector collector) {
    if (decoder->depth == 0)
        return;
    if (!decoder->scavenging)
        decoder->record.kind = kind;
    log_run_set_collector(&decoder->run, collector);
}

void legacy_open_bracket(struct legacy_decoder *decoder, enum area area,
                         enum jvm_collector collector) {
    if (decoder->depth == 0 || decoder->depth == INT8_MAX)
        return;
    if (++decoder->depth == 2)
        decoder->area = area;
    log_run_set_collector(&decoder->run, collector);
    if (area == OLD_AREA && decoder->record.kind == JVM_YOUNG) {
        decoder->record.kind = JVM_FULL;
        decoder->record.holds_young = decoder->record.young.before >= 0;
        decoder->record.young = NO_CHANGE;
    }
}

void legacy_add_sizes(struct legacy_decoder *decoder, const char *before, const char *after,
                      const char *capacity) {
    struct log_pause *record = &decoder->record;
    if (decoder->depth == 1) {
        record->heap = (struct log_change){scan_size(before), scan_size(after)};
        record->capacity = scan_size(capacity);
    } else if (decoder->depth == 2 && decoder->area != OTHER_AREA) {
        *(decoder->area == YOUNG_AREA ? &record->young : &record->old) =
            (struct log_change){scan_size(before), scan_size(after)};
    }
}

static void close_step(struct legacy_decoder *decoder, int64_t elapsed) {
    struct log_pause *record = &decoder->record;
    struct log_moment end = record->start;
    if (!decoder->steps_announced)
        end = (struct log_moment){end.uptime < 0 ? end.uptime : end.uptime + elapsed,
                                  end.calendar < 0 ? end.calendar : end.calendar + elapsed};
    log_run_enter(&decoder->run, end);
    shenandoah_step(&decoder->run,
                    &(struct shenandoah_step){gcs_name_text(&decoder->step), GCS_UNKNOWN, elapsed,
                                              record->capacity, record->heap});
}

static void close_record(struct legacy_decoder *decoder, int64_t elapsed) {
    struct log_pause *record = &decoder->record;
    struct log_run *run = &decoder->run;
    decoder->depth = decoder->scavenging;
    decoder->scavenging = false;
    if (decoder->depth > 0 || elapsed < 0)
        return;
    if (decoder->step.length > 0) {
        close_step(decoder, elapsed);
        return;
    }
    // Without details JDK 7 names neither of CMS's pauses, but they alternate and free nothing.
    if (record->kind == JVM_YOUNG && record->heap.before < 0 && record->cause.length == 0 &&
        run->collector != JVM_G1) {
        record->kind = decoder->marked ? JVM_REMARK : JVM_INITIAL_MARK;
        log_run_set_collector(run, JVM_CMS);
    }
    if (record->kind != JVM_YOUNG)
        decoder->marked = record->kind == JVM_INITIAL_MARK;
    if (run->collector == JVM_SHENANDOAH) {
        shenandoah_interrupt(run, record);
        record->start = log_moment_before(record->start, decoder->steps_announced ? elapsed : 0);
    }
    record->elapsed = elapsed;
    log_run_check_restart(run, record->start,
                          jvm_is_paused_collection(record->kind) ? record->id : GCS_UNKNOWN);
    // Without details, nothing more is said of a record that gave the heap's size.
    bool is_terse = !run->has_cpu && record->heap.before >= 0 && record->young.before < 0 &&
                    record->old.before < 0;
    log_run_add_pause(run, record, !is_terse);
}

void legacy_close_timed(struct legacy_decoder *decoder, const char *time, bool outermost) {
    if (decoder->depth == 1 || (decoder->depth > 1 && outermost))
        close_record(decoder, scan_duration(time));
    else if (decoder->depth > 1)
        decoder->depth--;
}

void legacy_add_cpu(struct legacy_decoder *decoder, int64_t user, int64_t system) {
    struct log_run *run = &decoder->run;
    if (!run->stream || !run->holding || user < 0 || system < 0)
        return;
    run->has_cpu = true;
    run->held.cpu = user + system;
    log_run_release(run);
}
