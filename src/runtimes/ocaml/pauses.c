#include "runtimes/ocaml/pauses.h"

#include <stdlib.h>

#include "core/clock.h"
#include "system/memory.h"

// The steps of one call, such as the three cycles of Gc.compact, are one pause. A longer gap than
// this between them is a finaliser at work, which is the program's own time.
#define FINALISER_GAP (100 * GCS_MICROSECOND)

enum {
    STALLS_MAX = 1 << 16,
    // One may follow each of a call's three cycles. More mean that the program is allocating.
    SLICES_IN_CALL_MAX = 3,
};

static void init_interval(struct gcs_event *event, enum gcs_event_type type,
                          const struct ocaml_pauses *pauses, int64_t start, int64_t end) {
    gcs_event_init(event, type);
    gcs_event_set(event, GCS_THREAD, pauses->domain);
    gcs_event_set(event, GCS_TIME, start);
    gcs_event_set(event, GCS_ELAPSED, gcs_excess(end, start));
}

void ocaml_pauses_add_stall(struct ocaml_pauses *pauses, struct ocaml_stall stall) {
    // A domain that only sleeps and reads the clock has no pause to use its stalls up.
    if (pauses->stall_count == STALLS_MAX) {
        pauses->first_stall = 0;
        pauses->stall_count /= 2;
        memcpy(pauses->stalls, &pauses->stalls[STALLS_MAX / 2], STALLS_MAX / 2 * sizeof stall);
    }
    pauses->stalls =
        make_room(pauses->stalls, &pauses->stall_capacity, pauses->stall_count, sizeof stall);
    pauses->stalls[pauses->stall_count++] = stall;
}

// The time that the domain was off the CPU in the current pause.
static int64_t take_stalls(struct ocaml_pauses *pauses) {
    int64_t stalled = 0;
    for (; pauses->first_stall < pauses->stall_count; pauses->first_stall++) {
        const struct ocaml_stall *stall = &pauses->stalls[pauses->first_stall];
        if (stall->end > pauses->end)
            return stalled;
        stalled = gcs_add(stalled, gcs_min(stall->length, gcs_excess(stall->end, pauses->start)));
    }
    pauses->first_stall = pauses->stall_count = 0;
    return stalled;
}

static void end_pause(struct ocaml_pauses *pauses) {
    if (!pauses->is_paused)
        return;
    pauses->is_paused = false;
    struct gcs_event event;
    init_interval(&event, GCS_EVENT_PAUSE, pauses, pauses->start, pauses->end);
    int64_t elapsed = event.values[GCS_ELAPSED];
    bool is_minor = pauses->has_minor && pauses->major_time <= elapsed / 2;
    event.name = is_minor ? GCS_TEXT("minor") : GCS_TEXT("major");
    event.flags = is_minor ? 0 : GCS_MAJOR;
    if (pauses->audience->knows_stalls)
        gcs_event_set(&event, GCS_CPU, gcs_excess(elapsed, take_stalls(pauses)));
    gcs_send(pauses->audience->stream, &event);
}

static void leave_call(struct ocaml_pauses *pauses) {
    pauses->call = NULL;
    pauses->slices_in_call = 0;
    if (pauses->depth == 0)
        end_pause(pauses);
}

static bool is_call(enum ocaml_role role) {
    return role == OCAML_CALL || role == OCAML_FORCED_CALL;
}

static bool is_major_work(const struct ocaml_pauses *pauses, unsigned id) {
    enum ocaml_role role = ocaml_span(pauses->audience->numbering, id)->role;
    return role == OCAML_AUTOMATIC_SLICE || role == OCAML_MAJOR_WORK ||
           role == OCAML_FINISH_MARKING || role == OCAML_CYCLE_END;
}

void ocaml_span_begins(struct ocaml_pauses *pauses, unsigned id, int64_t time) {
    const struct ocaml_span *span = ocaml_span(pauses->audience->numbering, id);
    // Another thread of the domain runs during a wait, so waits do not nest with the rest.
    if (span->role == OCAML_WAIT || pauses->depth == OCAML_DEPTH_MAX)
        return;
    if (pauses->depth == 0 && gcs_excess(time, pauses->end) > FINALISER_GAP)
        end_pause(pauses);
    // Gc.full_major never ends its span if a finaliser raises an exception.
    if (pauses->call && span->role == OCAML_AUTOMATIC_SLICE &&
        ++pauses->slices_in_call > SLICES_IN_CALL_MAX)
        leave_call(pauses);
    if (is_call(span->role)) {
        pauses->call = span;
        return;
    }
    // Inner steps would pass for a host of tiny pauses.
    if (pauses->is_cut && pauses->depth == 0 && span->role != OCAML_STOP &&
        span->role != OCAML_AUTOMATIC_SLICE)
        return;
    if (!pauses->is_paused) {
        pauses->is_paused = true;
        pauses->start = time;
        pauses->major_time = 0;
        pauses->has_minor = false;
    }
    pauses->end = time;
    pauses->open[pauses->depth++] = (struct ocaml_interval){.id = id, .start = time};
}

static void send_span(const struct ocaml_pauses *pauses, const struct ocaml_interval *span) {
    struct gcs_event event;
    init_interval(&event, GCS_EVENT_SPAN, pauses, span->start, span->end);
    event.name = gcs_text_of(ocaml_span(pauses->audience->numbering, span->id)->name);
    gcs_send(pauses->audience->stream, &event);
}

static void show_span(struct ocaml_pauses *pauses, const struct ocaml_interval *span) {
    if (pauses->audience->numbering == OCAML_NUMBERING_UNKNOWN) {
        if (pauses->unnamed_count < OCAML_UNNAMED_MAX)
            pauses->unnamed[pauses->unnamed_count++] = *span;
        return;
    }
    for (size_t i = 0; i < pauses->unnamed_count; i++)
        send_span(pauses, &pauses->unnamed[i]);
    pauses->unnamed_count = 0;
    send_span(pauses, span);
}

static bool is_inside_major_work(const struct ocaml_pauses *pauses) {
    for (size_t i = 0; i < pauses->depth; i++)
        if (is_major_work(pauses, pauses->open[i].id))
            return true;
    return false;
}

int64_t ocaml_span_ends(struct ocaml_pauses *pauses, unsigned id, int64_t time) {
    enum ocaml_role role = ocaml_span(pauses->audience->numbering, id)->role;
    if (is_call(role)) {
        leave_call(pauses);
        return GCS_UNKNOWN;
    }
    size_t depth = pauses->depth;
    while (depth > 0 && pauses->open[depth - 1].id != id)
        depth--;
    if (depth == 0)
        return GCS_UNKNOWN;
    pauses->depth = depth - 1;
    struct ocaml_interval *span = &pauses->open[pauses->depth];
    pauses->end = span->end = time;
    pauses->has_minor |= role == OCAML_MINOR;
    if (role != OCAML_STEP && is_major_work(pauses, id) && !is_inside_major_work(pauses))
        pauses->major_time = gcs_add(pauses->major_time, gcs_excess(time, span->start));
    if (pauses->audience->wants_spans)
        show_span(pauses, span);
    if (pauses->depth == 0 && !pauses->call)
        end_pause(pauses);
    return span->start;
}

void ocaml_pauses_cut(struct ocaml_pauses *pauses) {
    pauses->depth = 0;
    pauses->is_cut = true;
    pauses->is_paused &= pauses->end > pauses->start;
    leave_call(pauses);
}

void ocaml_pauses_free(struct ocaml_pauses *pauses) { free(pauses->stalls); }
