#include "runtimes/go/cycles.h"

#include "core/clock.h"

// The runtime keeps the sum of a cycle's two pauses for 256 cycles, but the rest for only one.
struct cycle {
    int64_t number, end, paused;
    int64_t start, first_pause; // or GCS_UNKNOWN
    bool is_latest, is_forced;
};

void go_cycles_begin(struct go_cycles *cycles, const struct go_reading *baseline) {
    static const struct go_reading nothing_yet;
    cycles->last = baseline ? *baseline : nothing_yet;
    cycles->allocated = gcs_max(cycles->last.allocated, 0);
    cycles->concurrent_cpu = gcs_max(cycles->last.concurrent_cpu, 0);
}

static bool has_second_pause(const struct go_reading *reading) {
    return reading->stopped_second > 0 && reading->stopped_second <= reading->resumed_second;
}

// Whether a cycle has had its first pause and not yet ended.
static bool is_marking(const struct go_reading *reading) {
    return reading->stopped_first > reading->resumed_second &&
           reading->resumed_first >= reading->stopped_first;
}

static void find_first_pause(struct cycle *cycle, const struct go_reading *last,
                             const struct go_reading *now) {
    cycle->start = cycle->first_pause = GCS_UNKNOWN;
    if (cycle->number == last->cycles + 1 && is_marking(last)) {
        cycle->start = last->stopped_first;
        cycle->first_pause = gcs_min(last->resumed_first - last->stopped_first, cycle->paused);
    }
    if (cycle->is_latest && has_second_pause(now)) {
        cycle->first_pause = gcs_excess(cycle->paused, now->resumed_second - now->stopped_second);
        if (now->stopped_first <= now->stopped_second)
            cycle->start = now->stopped_first;
    }
}

// Where only the sum is known, the second pause is taken to be like the latest that was
// measured: a long cycle nearly always owes its length to just one of the two.
static int64_t settle_first_pause(struct go_cycles *cycles, const struct cycle *cycle) {
    int64_t first = cycle->first_pause;
    if (first >= 0) {
        cycles->longest_pause =
            gcs_max(cycles->longest_pause, gcs_max(first, cycle->paused - first));
        return first;
    }
    if (!cycles->has_split_sums) {
        cycles->has_split_sums = true;
        static const enum gcs_field spread[] = {GCS_PAUSES_MIN, GCS_PAUSES_STDDEV, GCS_PAUSES_P50,
                                                GCS_PAUSES_P90, GCS_PAUSES_P99,    GCS_PAUSES_P999};
        gcs_send_accuracies(cycles->stream, spread, GCS_COUNT_OF(spread), GCS_ESTIMATE);
    }
    cycles->longest_sum = gcs_max(cycles->longest_sum, cycle->paused);
    int64_t half = cycle->paused / 2;
    return cycle->paused - (cycles->second_pause > 0 ? gcs_min(cycles->second_pause, half) : half);
}

static void send_interval(struct gcs_stream *stream, enum gcs_event_type type, struct gcs_text name,
                          int64_t time, int64_t elapsed) {
    struct gcs_event event;
    gcs_event_init(&event, type);
    event.name = name;
    gcs_event_set(&event, GCS_TIME, time);
    gcs_event_set(&event, GCS_ELAPSED, elapsed);
    gcs_send(stream, &event);
}

// Returns when the cycle began. If that is not known, its pauses are put end to end.
static int64_t send_phases(struct go_cycles *cycles, const struct cycle *cycle) {
    int64_t first = settle_first_pause(cycles, cycle);
    int64_t second = cycle->paused - first;
    int64_t latest_start = gcs_max(cycle->end - cycle->paused, cycles->paused_until);
    int64_t start = latest_start;
    if (cycle->start >= 0)
        start = gcs_min(gcs_max(cycle->start, cycles->paused_until), latest_start);
    cycles->paused_until = gcs_add(latest_start, cycle->paused);

    struct gcs_stream *stream = cycles->stream;
    send_interval(stream, GCS_EVENT_PAUSE, GCS_TEXT(GO_KIND), start, first);
    if (cycle->start >= 0)
        send_interval(stream, GCS_EVENT_CONCURRENT, GCS_TEXT(GO_CONCURRENT_PHASE),
                      gcs_add(start, first), latest_start - start);
    else
        gcs_send_accuracy(stream, GCS_CONCURRENT_ELAPSED, GCS_LOWER_BOUND);
    send_interval(stream, GCS_EVENT_PAUSE, GCS_TEXT(GO_KIND), cycles->paused_until - second,
                  second);
    return start;
}

static int64_t take_allocation(struct go_cycles *cycles, int64_t total) {
    int64_t fresh = gcs_excess(total, cycles->allocated);
    cycles->allocated += fresh;
    return fresh;
}

static void note_missed_sizes(struct go_cycles *cycles) {
    if (cycles->missed_sizes)
        return;
    cycles->missed_sizes = true;
    gcs_send_accuracy(cycles->stream, GCS_BYTES_MAX_HEAP, GCS_LOWER_BOUND);
    gcs_send_accuracy(cycles->stream, GCS_BYTES_MAX_LIVE, GCS_LOWER_BOUND);
}

static void set_sizes(struct gcs_event *event, struct go_cycles *cycles,
                      const struct go_reading *now) {
    int64_t no_last_heap = GCS_UNKNOWN;
    gcs_event_set_heap(event, &no_last_heap, now->heap_before, now->marked);
    gcs_event_set(event, GCS_LIVE, now->marked);
    gcs_event_set(event, GCS_COMMITTED, now->mapped);
    int64_t since_cycle = gcs_excess(now->heap, gcs_max(now->marked, 0));
    if (now->allocated >= 0)
        gcs_event_set(event, GCS_ALLOCATED, take_allocation(cycles, now->allocated - since_cycle));
}

static void send_cycle(struct go_cycles *cycles, const struct cycle *cycle,
                       const struct go_reading *now) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_COLLECTION);
    event.name = GCS_TEXT(GO_KIND);
    event.flags = GCS_MAJOR | (cycle->is_forced ? GCS_FORCED : 0);
    gcs_event_set(&event, GCS_TIME, send_phases(cycles, cycle));
    gcs_event_set(&event, GCS_ELAPSED, cycle->paused);
    gcs_event_set(&event, GCS_SERIAL, cycle->number);
    if (cycle->is_latest && has_second_pause(now))
        set_sizes(&event, cycles, now);
    else
        note_missed_sizes(cycles);
    gcs_send(cycles->stream, &event);
}

static size_t slot_of(int64_t number) { return (size_t)(number - 1) % GO_CYCLES_KEPT; }

// The cycles before `oldest_kept`, of which only the totals are left.
static void send_forgotten(struct go_cycles *cycles, const struct go_reading *now,
                           int64_t oldest_kept) {
    int64_t paused = gcs_excess(now->paused, gcs_max(cycles->last.paused, 0));
    for (int64_t number = oldest_kept; number <= now->cycles; number++)
        paused = gcs_excess(paused, gcs_max(now->pause_sums[slot_of(number)], 0));
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_TALLY);
    event.name = GCS_TEXT(GO_KIND);
    event.flags = GCS_MAJOR;
    gcs_event_set(&event, GCS_AMOUNT, oldest_kept - cycles->last.cycles - 1);
    gcs_event_set(&event, GCS_ELAPSED, paused);
    gcs_send(cycles->stream, &event);
    cycles->longest_sum = INT64_MAX;
}

static void send_new_cycles(struct go_cycles *cycles, const struct go_reading *now) {
    const struct go_reading *last = &cycles->last;
    // The runtime does not say which cycles were forced, unless all or none were.
    int64_t forced = gcs_excess(now->forced, last->forced);
    bool all_forced = forced >= now->cycles - last->cycles;
    // The slot after the latest may be half overwritten.
    int64_t oldest_kept = gcs_max(last->cycles + 1, now->cycles - GO_CYCLES_KEPT + 2);
    if (oldest_kept > last->cycles + 1)
        send_forgotten(cycles, now, oldest_kept);

    if (has_second_pause(now))
        cycles->second_pause = now->resumed_second - now->stopped_second;
    int64_t time = gcs_now();
    int64_t unix_time = gcs_unix_now();
    for (int64_t number = oldest_kept; number <= now->cycles; number++) {
        int64_t age = gcs_excess(unix_time, gcs_max(now->unix_ends[slot_of(number)], 0));
        struct cycle cycle = {.number = number,
                              .end = gcs_excess(time, age),
                              .paused = gcs_max(now->pause_sums[slot_of(number)], 0),
                              .is_latest = number == now->cycles,
                              .is_forced = all_forced};
        find_first_pause(&cycle, last, now);
        send_cycle(cycles, &cycle, now);
        forced -= all_forced;
    }
    gcs_send_figure(cycles->stream, GCS_COLLECTIONS_FORCED, forced, 0);
    gcs_send_accuracy(cycles->stream, GCS_PAUSES_MAX,
                      cycles->longest_sum > cycles->longest_pause ? GCS_ESTIMATE : GCS_EXACT);
}

// Go counts bytes as freed when it sweeps them, some time after the cycle.
static void send_freed(struct go_cycles *cycles) {
    if (cycles->last.freed >= 0)
        gcs_send_figure(cycles->stream, GCS_BYTES_COLLECTED, cycles->freed, GCS_TOTAL);
}

void go_cycles_advance(struct go_cycles *cycles, const struct go_reading *now) {
    bool has_new_cycles = now->cycles > cycles->last.cycles;
    if (has_new_cycles)
        send_new_cycles(cycles, now);
    if (now->concurrent_cpu > cycles->concurrent_cpu) {
        gcs_send_figure(cycles->stream, GCS_CONCURRENT_CPU,
                        now->concurrent_cpu - cycles->concurrent_cpu, 0);
        cycles->concurrent_cpu = now->concurrent_cpu;
    }
    if (now->heap > cycles->largest_heap) {
        gcs_send_figure(cycles->stream, GCS_BYTES_MAX_HEAP, now->heap, 0);
        cycles->largest_heap = now->heap;
    }
    cycles->freed = gcs_add(cycles->freed, gcs_excess(now->freed, gcs_max(cycles->last.freed, 0)));
    cycles->last = *now;
    if (has_new_cycles)
        send_freed(cycles);
}

void go_cycles_sample(struct go_cycles *cycles, int64_t cached) {
    const struct go_reading *last = &cycles->last;
    // Go times its workers by the wall clock, whether or not they had a CPU.
    gcs_send_figure(cycles->stream, GCS_CONCURRENT_CPU, 0, 0);
    gcs_send_accuracy(cycles->stream, GCS_CONCURRENT_CPU,
                      last->concurrent_cpu >= 0 ? GCS_ESTIMATE : GCS_ABSENT);
    if (last->allocated < 0)
        return;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_event_set(&event, GCS_ALLOCATED, take_allocation(cycles, gcs_add(last->allocated, cached)));
    gcs_event_set(&event, GCS_HEAP_AFTER, last->heap);
    gcs_event_set(&event, GCS_COMMITTED, last->mapped);
    gcs_send(cycles->stream, &event);
    send_freed(cycles);
}
