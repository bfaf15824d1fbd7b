#include "runtimes/mlton/messages.h"

static const struct mlton_pause no_pause = {
    .time = GCS_UNKNOWN,
    .old_before = GCS_UNKNOWN,
    .nursery = GCS_UNKNOWN,
    .old_after = GCS_UNKNOWN,
    .survivors = {GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN},
};

void mlton_messages_start(struct mlton_messages *messages, struct gcs_stream *stream) {
    *messages = (struct mlton_messages){.stream = stream,
                                        .last_heap = GCS_UNKNOWN,
                                        .max_heap = GCS_UNKNOWN,
                                        .minor_nursery = GCS_UNKNOWN,
                                        .pause = no_pause};
    mlton_send_kinds(stream);
}

static void make_collection(struct mlton_messages *messages, struct gcs_event *event,
                            enum mlton_kind kind, int64_t survivors) {
    struct mlton_row *seen = &messages->seen[kind];
    seen->count++;
    seen->bytes = gcs_add(seen->bytes, survivors);
    mlton_init_event(event, GCS_EVENT_COLLECTION, kind);
    mlton_set_survivors(event, kind, survivors);
}

// A stack that grows is allocated in the pause, so it is in the heap afterwards but not before.
static void set_sizes(struct mlton_messages *messages, struct gcs_event *event) {
    const struct mlton_pause *pause = &messages->pause;
    int64_t before = pause->old_before < 0 || pause->nursery < 0
                         ? GCS_UNKNOWN
                         : gcs_add(pause->old_before, pause->nursery);
    if (messages->last_heap < 0)
        messages->last_heap = pause->old_before;
    gcs_event_set_heap(event, &messages->last_heap,
                       before < 0 ? before : gcs_add(before, pause->new_stack), pause->old_after);
    gcs_event_set(event, GCS_HEAP_BEFORE, before);
}

// The log's times are too coarse to add up, so the pause is charged to no kind until the end shows
// whether there is a summary to do better.
static void send_pause(struct mlton_messages *messages) {
    static const enum mlton_kind order[] = {MLTON_MINOR, MLTON_COPYING, MLTON_MARK_COMPACT};
    const struct mlton_pause *pause = &messages->pause;
    if (pause->stage == MLTON_NO_PAUSE)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    struct mlton_row *charged = NULL;
    for (size_t i = 0; i < GCS_COUNT_OF(order); i++) {
        if (pause->survivors[order[i]] < 0)
            continue;
        if (charged)
            gcs_send(messages->stream, &event);
        make_collection(messages, &event, order[i], pause->survivors[order[i]]);
        charged = &messages->seen[order[i]];
    }
    set_sizes(messages, &event);
    gcs_event_set(&event, GCS_SERIAL, messages->last_number > 0 ? messages->last_number : -1);
    gcs_event_set(&event, GCS_CPU, pause->time);
    gcs_send(messages->stream, &event);
    if (pause->time >= 0) {
        gcs_event_init(&event, GCS_EVENT_PAUSE);
        gcs_event_set(&event, GCS_ELAPSED, pause->time);
        gcs_send(messages->stream, &event);
        messages->pauses_seen++;
        messages->total_time = gcs_add(messages->total_time, pause->time);
        if (charged)
            charged->cpu = gcs_add(charged->cpu, pause->time);
    }
    messages->pause = no_pause;
}

// MLton.GC.unpack and the exit collect outside any pause. So does a log that starts within one.
static void send_lone_collection(struct mlton_messages *messages, enum mlton_kind kind,
                                 int64_t survivors) {
    send_pause(messages);
    struct gcs_event event;
    make_collection(messages, &event, kind, survivors);
    if (kind == MLTON_MINOR) {
        gcs_event_set(&event, GCS_ALLOCATED, messages->minor_nursery);
        if (messages->last_heap >= 0)
            messages->last_heap = gcs_add(messages->last_heap, survivors);
    }
    gcs_send(messages->stream, &event);
}

static void start_pause(struct mlton_messages *messages, int64_t number) {
    send_pause(messages);
    if (number != messages->last_number + 1) {
        messages->last_heap = GCS_UNKNOWN;
        if (messages->last_number > 0)
            messages->pauses_lost += number - messages->last_number - 1;
    }
    messages->last_number = number;
    messages->pause = no_pause;
    messages->pause.stage = MLTON_IN_PAUSE;
}

void mlton_messages_add(struct mlton_messages *messages, const struct mlton_message *message) {
    struct mlton_pause *pause = &messages->pause;
    int64_t amount = message->amount;
    switch (message->type) {
    case MLTON_RUNTIME_STARTS:
        messages->last_heap = 0;
        break;
    case MLTON_PAUSE_STARTS:
        start_pause(messages, amount);
        break;
    case MLTON_PAUSE_ENDS:
        if (pause->stage == MLTON_AFTER_PAUSE)
            send_pause(messages);
        pause->stage = MLTON_AFTER_PAUSE;
        pause->time = amount;
        break;
    case MLTON_COLLECTED:
        if (pause->stage == MLTON_IN_PAUSE && pause->survivors[message->kind] < 0)
            pause->survivors[message->kind] = amount;
        else
            send_lone_collection(messages, message->kind, amount);
        break;
    case MLTON_HEAP_SIZE:
        messages->max_heap = gcs_max(messages->max_heap, amount);
        break;
    case MLTON_OLD_SIZE:
        *(pause->stage == MLTON_AFTER_PAUSE ? &pause->old_after : &pause->old_before) = amount;
        if (pause->stage == MLTON_AFTER_PAUSE)
            send_pause(messages);
        break;
    case MLTON_NURSERY_USED:
        pause->nursery = amount;
        break;
    case MLTON_MINOR_NURSERY:
        messages->minor_nursery = amount;
        break;
    case MLTON_STACK_GROWS:
        pause->new_stack = amount;
        gcs_send_figure(messages->stream, GCS_BYTES_MAX_STACK, amount, 0);
        break;
    case MLTON_SHARED:
        gcs_send_counter(messages->stream, GCS_COUNTER_BYTES_HASH_CONSED, amount, 0);
        break;
    default:
        break;
    }
}

void mlton_messages_finish(struct mlton_messages *messages, const struct mlton_summary *summary) {
    static const enum gcs_field lengths[] = {GCS_PAUSES_MIN,  GCS_PAUSES_MEAN, GCS_PAUSES_STDDEV,
                                             GCS_PAUSES_P50,  GCS_PAUSES_P90,  GCS_PAUSES_P99,
                                             GCS_PAUSES_P999, GCS_PAUSES_MAX};
    struct gcs_stream *stream = messages->stream;
    send_pause(messages);
    gcs_send_accuracies(stream, lengths, GCS_COUNT_OF(lengths), GCS_COARSE);
    gcs_send_accuracy(stream, GCS_PAUSES_TOTAL, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_BYTES_COLLECTED, GCS_LOWER_BOUND);
    gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, messages->max_heap, 0);
    mlton_summary_send(summary, messages->seen, stream);
    if (summary->next_entry == 0)
        gcs_send_figure(stream, GCS_GC_CPU, messages->total_time, GCS_TOTAL);
    if (messages->last_number > messages->pauses_seen && summary->is_whole)
        gcs_send_accuracy(stream, GCS_PAUSES_COUNT, GCS_LOWER_BOUND);
    else if (messages->pauses_lost > 0)
        gcs_send_amount(stream, GCS_EVENT_LOST, messages->pauses_lost);
}
