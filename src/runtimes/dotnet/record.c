#include "runtimes/dotnet/record.h"

#include "core/field.h"
#include "system/memory.h"

enum { SUSPEND_FOR_GC = 1, SUSPEND_FOR_GC_PREPARATION = 6 };
enum { TYPE_BACKGROUND = 1, MECHANISM_COMPACTION = 2 };
enum { FIRST_LARGE_GENERATION = 3, GENERATIONS_MAX = 5 };

static int64_t read_size(struct cursor *in, size_t width) {
    return (int64_t)(cursor_integer(in, width) & INT64_MAX);
}

static void read_start(struct record *record, struct cursor *in) {
    record->collection.serial = (uint32_t)cursor_integer(in, 4);
    record->collection.generation = (uint32_t)cursor_integer(in, 4);
    record->collection.reason = (uint32_t)cursor_integer(in, 4);
    record->collection.in_background = cursor_integer(in, 4) == TYPE_BACKGROUND;
}

// Reads a generation's size and its two sorts of gap.
static void add_generation(struct occupancy *occupancy, uint64_t generation, struct cursor *in,
                           size_t pointer_size) {
    int64_t used = read_size(in, pointer_size);
    used = gcs_excess(used, read_size(in, pointer_size));
    used = gcs_excess(used, read_size(in, pointer_size));
    if (generation == 0)
        occupancy->gen_0 = used;
    if (generation >= FIRST_LARGE_GENERATION)
        occupancy->large_and_pinned = gcs_add(occupancy->large_and_pinned, used);
    occupancy->all = gcs_add(occupancy->all, used);
}

static void read_heap_history(struct record *record, struct cursor *in, size_t pointer_size) {
    cursor_take(in, 26 + 7 * pointer_size);
    uint64_t count = cursor_integer(in, 4);
    for (uint64_t generation = 0; generation < count && generation < GENERATIONS_MAX;
         generation++) {
        add_generation(&record->history.before, generation, in, pointer_size);
        add_generation(&record->history.after, generation, in, pointer_size);
        cursor_take(in, 4 * pointer_size);
    }
}

static void read_global_history(struct record *record, struct cursor *in) {
    cursor_take(in, 8);
    record->global.is_server = cursor_integer(in, 4) > 1;
    cursor_take(in, 12);
    record->global.compacted = cursor_integer(in, 4) & MECHANISM_COMPACTION;
}

static void read_version(struct record *record, struct cursor *in) {
    cursor_take(in, 12);
    record->version.major = (uint16_t)cursor_integer(in, 2);
    record->version.minor = (uint16_t)cursor_integer(in, 2);
    // The build number is the patch, followed by two digits of the year.
    record->version.patch = (uint16_t)(cursor_integer(in, 2) / 100);
}

bool record_read(struct record *record, const struct nettrace_event *event, size_t pointer_size) {
    struct cursor in = event->payload;
    memset(record, 0, sizeof *record);
    record->time = event->time;
    record->type = event->id;
    switch (event->id) {
    case RECORD_SUSPEND: {
        uint64_t reason = cursor_integer(&in, 4);
        record->suspension.thread = event->thread;
        record->suspension.to_collect = reason == SUSPEND_FOR_GC;
        return reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION;
    }
    case RECORD_RESTART:
        record->suspension.thread = event->thread;
        break;
    case RECORD_START:
        read_start(record, &in);
        break;
    case RECORD_END:
        record->collection.serial = (uint32_t)cursor_integer(&in, 4);
        break;
    case RECORD_HEAP_STATS:
        cursor_take(&in, 8);
        record->gen_0_survivors = read_size(&in, 8);
        break;
    case RECORD_HEAP_HISTORY:
        read_heap_history(record, &in, pointer_size);
        break;
    case RECORD_GLOBAL_HISTORY:
        read_global_history(record, &in);
        break;
    case RECORD_ALLOCATION_TICK:
        cursor_take(&in, 10);
        record->allocated = read_size(&in, 8);
        break;
    case RECORD_RUNTIME_INFORMATION:
        read_version(record, &in);
        break;
    default:
        return false;
    }
    return !in.overrun;
}

static bool is_older(const struct record *a, const struct record *b) {
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

void record_queue_push(struct record_queue *queue, struct record record) {
    struct record *heap = queue->records =
        make_room(queue->records, &queue->capacity, queue->length, sizeof record);
    record.order = queue->pushed++;
    size_t hole = queue->length++;
    for (; hole > 0 && is_older(&record, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = record;
}

bool record_queue_pop(struct record_queue *queue, int64_t time, struct record *oldest) {
    struct record *heap = queue->records;
    if (queue->length == 0 || heap[0].time > time)
        return false;
    *oldest = heap[0];
    struct record last = heap[--queue->length];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < queue->length; hole = child) {
        child += child + 1 < queue->length && is_older(&heap[child + 1], &heap[child]);
        if (!is_older(&heap[child], &last))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return true;
}
