#include "runtimes/jvm/attach_heap.h"

#include "runtimes/jvm/counters.h"
#include "runtimes/jvm/label.h"

static int64_t bytes_in(struct gcs_text place) { return gcs_max(jvm_counter_number(place), 0); }

static int64_t times(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

static int64_t outside_eden(const struct jvm_polled_heap *heap) {
    return gcs_add(bytes_in(heap->old),
                   gcs_add(bytes_in(heap->survivors[0]), bytes_in(heap->survivors[1])));
}

static void remember(struct jvm_polled_heap *heap) {
    heap->eden_used = bytes_in(heap->eden);
    heap->eden_size = bytes_in(heap->eden_capacity);
    heap->old_used = bytes_in(heap->old);
    heap->peak = gcs_max(heap->peak, gcs_add(heap->eden_used, outside_eden(heap)));
}

void jvm_polled_heap_start(struct jvm_polled_heap *heap, struct gcs_stream *stream,
                           struct gcs_text counters, enum jvm_collector collector) {
    *heap = (struct jvm_polled_heap){
        .collector = collector,
        .eden = jvm_counter_find(counters, "sun.gc.generation.0.space.0.used"),
        .survivors = {jvm_counter_find(counters, "sun.gc.generation.0.space.1.used"),
                      jvm_counter_find(counters, "sun.gc.generation.0.space.2.used")},
        .old = jvm_counter_find(counters, "sun.gc.generation.1.space.0.used"),
        .eden_capacity = jvm_counter_find(counters, "sun.gc.generation.0.space.0.capacity"),
        .capacities = {jvm_counter_find(counters, "sun.gc.generation.0.capacity"),
                       jvm_counter_find(counters, "sun.gc.generation.1.capacity")},
        .buffer_words = jvm_counter_find(counters, "sun.gc.tlab.alloc"),
    };
    remember(heap);
    heap->eden_at_start = heap->eden_used;
    heap->usual_fill = heap->eden_size;
    JVM_LABEL(stream, GCS_ESTIMATE, GCS_BYTES_ALLOCATED, GCS_BYTES_PROMOTED, GCS_BYTES_MAX_LIVE);
    JVM_LABEL(stream, GCS_LOWER_BOUND, GCS_BYTES_MAX_HEAP, GCS_BYTES_PEAK_MEMORY);
}

// How full eden was at the latest collection. The threads' buffers leave out large objects, and
// JDK 8 overstates them.
static int64_t latest_fill(const struct jvm_polled_heap *heap, struct gcs_text cause) {
    if (heap->collector != JVM_G1 && gcs_text_equal(cause, GCS_TEXT("Allocation Failure")))
        return heap->eden_size;
    int64_t in_buffers = times(bytes_in(heap->buffer_words), sizeof(void *));
    return gcs_min(gcs_max(in_buffers, heap->eden_used), heap->eden_size);
}

static void send_sample(struct jvm_polled_heap *heap, struct gcs_stream *stream, int64_t filled,
                        int64_t promoted) {
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_SAMPLE);
    if (heap->collector != JVM_ZGC)
        gcs_event_set(&event, GCS_ALLOCATED, gcs_excess(filled, heap->eden_at_start));
    heap->eden_at_start = 0;
    gcs_event_set(&event, GCS_PROMOTED, promoted);
    gcs_event_set(&event, GCS_COMMITTED,
                  gcs_add(bytes_in(heap->capacities[0]), bytes_in(heap->capacities[1])));
    gcs_send(stream, &event);
    gcs_send_figure(stream, GCS_BYTES_MAX_HEAP, heap->peak, 0);
}

void jvm_polled_heap_update(struct jvm_polled_heap *heap, struct gcs_stream *stream, int64_t young,
                            int64_t full, struct gcs_text cause) {
    if (young > 0 || full > 0) {
        int64_t fill = latest_fill(heap, cause);
        if (full == 0)
            heap->usual_fill = fill;
        int64_t earlier = times(full > 0 ? young : young - 1, heap->usual_fill);
        send_sample(heap, stream, gcs_add(fill, earlier),
                    full > 0 ? GCS_UNKNOWN : gcs_excess(bytes_in(heap->old), heap->old_used));
    }
    remember(heap);
}

void jvm_polled_heap_describe(const struct jvm_polled_heap *heap, struct gcs_event *collection,
                              enum jvm_kind kind) {
    gcs_event_set(collection, GCS_HEAP_AFTER, outside_eden(heap));
    gcs_event_set(collection, GCS_LIVE, kind == JVM_FULL ? outside_eden(heap) : GCS_UNKNOWN);
}

void jvm_polled_heap_finish(struct jvm_polled_heap *heap, struct gcs_stream *stream) {
    send_sample(heap, stream, heap->eden_used, GCS_UNKNOWN);
}
