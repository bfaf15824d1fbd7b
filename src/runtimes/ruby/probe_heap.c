#include "runtimes/ruby/probe_heap.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtimes/ruby/collection.h"
#include "runtimes/ruby/probe_api.h"

enum { POOLS_MAX = 16 };

enum stat_key {
    OBJECTS_ALLOCATED,
    OBJECTS_FREED,
    LIVE_SLOTS,
    FREE_SLOTS,
    PAGES,
    MALLOC_BYTES,
    MAJOR_COUNT,
    COMPACTIONS,
    STAT_KEY_COUNT
};

static const char *const stat_names[STAT_KEY_COUNT] = {
    "total_allocated_objects", "total_freed_objects",   "heap_live_slots", "heap_free_slots",
    "heap_allocated_pages",    "malloc_increase_bytes", "major_gc_count",  "compact_count"};

// Both `major_by` and `gc_by` give one of these.
static const char *const reason_names[] = {"newobj", "malloc", "method", "capi",  "stress",
                                           "nofree", "oldgen", "shady",  "force", "oldmalloc"};

static struct {
    ruby_value stats[STAT_KEY_COUNT];
    ruby_value reasons[GCS_COUNT_OF(reason_names)];
    ruby_value major_by, gc_by, immediate_sweep, state, none, marking;
} symbols;

// Slots of one size, counted in objects.
struct pool {
    int64_t slot_size;
    int64_t allocated, freed;
    int64_t inherited_allocated, inherited_freed;
    char counter[48];
};

static struct pool pools[POOLS_MAX];
static size_t pool_count;
static int64_t page_size;

// What GC.stat_heap calls. NULL where GC.stat has to do, with one pool for everything.
static ruby_value (*stat_heap)(void *context, ruby_value self, ruby_value pool, ruby_value key);

static struct {
    int64_t collections, majors, compactions;
    int64_t malloc_level, malloc_total;
} seen;

static int64_t gc_stat(enum stat_key key) { return (int64_t)ruby.gc_stat(symbols.stats[key]); }

static int64_t pool_stat(size_t pool, enum stat_key key) {
    if (!stat_heap)
        return gc_stat(key);
    return ruby_to_integer(
        stat_heap(NULL, *ruby.gc_module, ruby_from_integer(pool), symbols.stats[key]));
}

static int64_t integer_in(ruby_value hash, const char *key) {
    return ruby_to_integer(ruby.hash_lookup(hash, ruby_symbol(key), RUBY_FALSE));
}

// Asking for everything shows which keys exist, where asking for a wrong one would raise. It also
// has Ruby make its own symbols now: in a collection that would be fatal.
static bool prepare_stats(void) {
    ruby_value all = ruby.hash_new();
    ruby.gc_stat(all);
    for (enum stat_key key = 0; key < STAT_KEY_COUNT; key++) {
        if (integer_in(all, stat_names[key]) < 0)
            return false;
        symbols.stats[key] = ruby_symbol(stat_names[key]);
    }
    return true;
}

static bool prepare_reasons(void) {
    for (size_t i = 0; i < GCS_COUNT_OF(reason_names); i++)
        symbols.reasons[i] = ruby_symbol(reason_names[i]);
    symbols.none = ruby_symbol("none");
    symbols.marking = ruby_symbol("marking");
    ruby_value all = ruby.hash_new();
    ruby.latest_gc_info(all);
    symbols.major_by = ruby_symbol("major_by");
    symbols.gc_by = ruby_symbol("gc_by");
    symbols.immediate_sweep = ruby_symbol("immediate_sweep");
    symbols.state = ruby_symbol("state");
    const ruby_value keys[] = {symbols.major_by, symbols.gc_by, symbols.immediate_sweep,
                               symbols.state};
    for (size_t i = 0; i < GCS_COUNT_OF(keys); i++)
        if (ruby.hash_lookup(all, keys[i], all) == all)
            return false;
    return true;
}

static void add_pool(int64_t slot_size) {
    struct pool *pool = &pools[pool_count++];
    pool->slot_size = slot_size;
    snprintf(pool->counter, sizeof pool->counter, "bytes_in_slots_of_%" PRId64, slot_size);
}

static bool prepare_size_pools(int64_t count) {
    stat_heap = ruby_find_primitive("gc_stat_heap", 2);
    if (!stat_heap || count < 1 || count > POOLS_MAX)
        return false;
    for (size_t i = 0; i < (size_t)count; i++) {
        ruby_value all = ruby.hash_new();
        stat_heap(NULL, *ruby.gc_module, ruby_from_integer(i), all);
        if (integer_in(all, stat_names[OBJECTS_ALLOCATED]) < 0 ||
            integer_in(all, stat_names[OBJECTS_FREED]) < 0 || integer_in(all, "slot_size") < 0)
            return false;
        add_pool(integer_in(all, "slot_size"));
    }
    return true;
}

// Some of these constants have had two names.
static bool prepare_sizes(void) {
    uintptr_t name = ruby.intern("INTERNAL_CONSTANTS");
    if (!ruby.const_defined(*ruby.gc_module, name))
        return false;
    ruby_value constants = ruby.const_get(*ruby.gc_module, name);
    page_size = integer_in(constants, "HEAP_PAGE_SIZE");
    if (prepare_size_pools(
            gcs_max(integer_in(constants, "HEAP_COUNT"), integer_in(constants, "SIZE_POOL_COUNT"))))
        return true;
    stat_heap = NULL;
    pool_count = 0;
    add_pool(
        gcs_max(integer_in(constants, "BASE_SLOT_SIZE"), integer_in(constants, "RVALUE_SIZE")));
    return pools[0].slot_size > 0;
}

bool heap_prepare(void) { return prepare_stats() && prepare_reasons() && prepare_sizes(); }

bool heap_knows_slot_sizes(void) { return stat_heap || !ruby_is_at_least(3, 2); }

static void read_pools(void) {
    for (size_t i = 0; i < pool_count; i++) {
        pools[i].allocated = pool_stat(i, OBJECTS_ALLOCATED);
        pools[i].freed = pool_stat(i, OBJECTS_FREED);
    }
}

static void set_slot_bytes(struct gcs_event *reading) {
    int64_t allocated = 0;
    int64_t freed = 0;
    int64_t in_use = 0;
    for (const struct pool *pool = pools; pool < pools + pool_count; pool++) {
        allocated += pool->slot_size * (pool->allocated - pool->inherited_allocated);
        freed += pool->slot_size * (pool->freed - pool->inherited_freed);
        in_use += pool->slot_size * (pool->allocated - pool->freed);
    }
    gcs_event_set(reading, GCS_ALLOCATED, allocated);
    gcs_event_set(reading, GCS_COLLECTED, freed);
    gcs_event_set(reading, GCS_HEAP_AFTER, in_use);
}

// Ruby's counter falls as memory is freed, so only its rises are added up.
void heap_count_malloc(void) {
    int64_t level = gc_stat(MALLOC_BYTES);
    seen.malloc_total += gcs_excess(level, seen.malloc_level);
    seen.malloc_level = level;
}

static bool has_risen(int64_t *last, enum stat_key key) {
    int64_t before = *last;
    *last = gc_stat(key);
    return *last > before;
}

void heap_read(struct gcs_event *reading, enum ruby_moment moment) {
    gcs_event_init(reading, GCS_EVENT_RAW);
    reading->subject = (uint8_t)moment;
    ruby_value state = ruby.latest_gc_info(symbols.state);
    if (state != symbols.none)
        reading->flags = state == symbols.marking ? RUBY_MARKING : RUBY_SWEEPING;
    else if (moment == RUBY_STEP_ENDS && has_risen(&seen.compactions, COMPACTIONS))
        reading->flags = GCS_COMPACTED;
    heap_count_malloc();
    read_pools();
    set_slot_bytes(reading);
    gcs_event_set(reading, GCS_SERIAL, (int64_t)ruby.gc_count());
    gcs_event_set(reading, GCS_AMOUNT, seen.malloc_total);
    gcs_event_set(reading, GCS_COMMITTED, page_size > 0 ? gc_stat(PAGES) * page_size : GCS_UNKNOWN);
    gcs_event_set(reading, GCS_LIVE_SLOTS_AFTER, gc_stat(LIVE_SLOTS));
    gcs_event_set(reading, GCS_FREE_SLOTS_AFTER, gc_stat(FREE_SLOTS));
}

bool heap_has_new_collection(void) { return (int64_t)ruby.gc_count() != seen.collections; }

static const char *reason_for(ruby_value key) {
    ruby_value reason = ruby.latest_gc_info(key);
    for (size_t i = 0; i < GCS_COUNT_OF(reason_names); i++)
        if (reason == symbols.reasons[i])
            return reason_names[i];
    return "other";
}

void heap_describe_collection(struct gcs_event *reading) {
    static char cause[32];
    char *end = cause;
    seen.collections = (int64_t)ruby.gc_count();
    // `major_by` is no proof: GC.config can veto a major collection, and leaves its reason set.
    if (has_risen(&seen.majors, MAJOR_COUNT)) {
        reading->flags |= GCS_MAJOR;
        end = stpcpy(stpcpy(end, reason_for(symbols.major_by)), ",");
    }
    ruby_set_cause(reading, gcs_text_between(cause, stpcpy(end, reason_for(symbols.gc_by))));
    if (ruby.latest_gc_info(symbols.immediate_sweep) != RUBY_FALSE)
        reading->flags |= GCS_IMMEDIATE_SWEEP;
}

static void skip_past_collections(void) {
    seen.collections = (int64_t)ruby.gc_count();
    seen.majors = gc_stat(MAJOR_COUNT);
    seen.compactions = gc_stat(COMPACTIONS);
}

void heap_send_missed_collections(struct gcs_stream *stream) {
    skip_past_collections();
    if (seen.collections == 0)
        return;
    gcs_send_tally(stream, ruby_kind(0), 0, seen.collections - seen.majors);
    gcs_send_tally(stream, ruby_kind(GCS_MAJOR), GCS_MAJOR, seen.majors);
    gcs_send_accuracy(stream, GCS_GC_CPU, GCS_LOWER_BOUND);
    gcs_send_accuracy(stream, GCS_GC_ELAPSED, GCS_LOWER_BOUND);
}

void heap_send_counters(struct gcs_stream *stream) {
    int64_t allocated = 0;
    int64_t freed = 0;
    for (const struct pool *pool = pools; pool < pools + pool_count; pool++) {
        int64_t objects = pool->allocated - pool->inherited_allocated;
        allocated += objects;
        freed += pool->freed - pool->inherited_freed;
        if (stat_heap)
            gcs_send_counter(stream, pool->counter, objects * pool->slot_size, GCS_TOTAL);
    }
    gcs_send_counter(stream, "objects_allocated", allocated, GCS_TOTAL);
    gcs_send_counter(stream, "objects_collected", freed, GCS_TOTAL);
}

void heap_restart_totals(void) {
    skip_past_collections();
    heap_count_malloc();
    seen.malloc_total = 0;
    read_pools();
    for (struct pool *pool = pools; pool < pools + pool_count; pool++) {
        pool->inherited_allocated = pool->allocated;
        pool->inherited_freed = pool->freed;
    }
}

bool heap_has_new_objects(void) {
    read_pools();
    for (const struct pool *pool = pools; pool < pools + pool_count; pool++)
        if (pool->allocated > pool->inherited_allocated)
            return true;
    return false;
}
