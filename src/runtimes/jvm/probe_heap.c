#include "runtimes/jvm/probe_heap.h"

#include "core/event.h"
#include "runtimes/jvm/counters.h"
#include "runtimes/jvm/probe_structs.h"
#include "runtimes/jvm/roster.h"

static struct heap_sizes (*read_sizes)(void);

static int64_t word_or_unknown(const void *address) {
    return address ? jvm_word_at(address) : GCS_UNKNOWN;
}

// The offsets of the two ends of a range of addresses, in the object that describes it.
struct bounds {
    int64_t low, high;
};

static bool are_known(struct bounds bounds) { return bounds.low >= 0 && bounds.high >= 0; }

static int64_t length_of(const char *object, struct bounds bounds) {
    return gcs_excess(jvm_word_at(object + bounds.high), jvm_word_at(object + bounds.low));
}

// Serial, Parallel and CMS. The survivor spaces change places, so that pointer is read each time.
static struct {
    const void *eden, *survivor_pointer, *old, *young_memory, *old_memory;
    struct gcs_text old_counter; // for CMS, whose old generation is a free list
    struct bounds space, memory;
} generations;

static struct heap_sizes read_generations(void) {
    int64_t old = generations.old ? length_of(generations.old, generations.space)
                                  : jvm_counter_number(generations.old_counter);
    return (struct heap_sizes){
        .used = old + length_of(generations.eden, generations.space) +
                length_of(vm_follow(generations.survivor_pointer), generations.space),
        .old = old,
        .committed = length_of(generations.young_memory, generations.memory) +
                     length_of(generations.old_memory, generations.memory),
    };
}

static void use_generations_if_found(void) {
    if (generations.eden && generations.survivor_pointer &&
        (generations.old || generations.old_counter.length > 0) && generations.young_memory &&
        generations.old_memory && are_known(generations.space) && are_known(generations.memory))
        read_sizes = read_generations;
}

static void locate_serial(const void *heap, bool is_cms) {
    const void *young = vm_part(heap, "SerialHeap GenCollectedHeap", "_young_gen");
    const void *old = vm_part(heap, "SerialHeap GenCollectedHeap", "_old_gen");
    const void *const *jdk8_pair = vm_field(heap, "GenCollectedHeap", "_gens");
    if (jdk8_pair) {
        young = jdk8_pair[0];
        old = jdk8_pair[1];
    }
    generations.eden = vm_part(young, "DefNewGeneration", "_eden_space");
    generations.survivor_pointer = vm_field(young, "DefNewGeneration", "_from_space");
    if (!is_cms)
        generations.old =
            vm_part(old, "TenuredGeneration OneContigSpaceCardGeneration", "_the_space");
    else if (jdk8_pair) // later versions log a pause's end before they update the counter
        generations.old_counter =
            jvm_counter_find(vm_counters(), "sun.gc.generation.1.space.0.used");
    generations.young_memory = vm_part(young, "Generation", "_virtual_space");
    generations.old_memory = vm_part(old, "Generation", "_virtual_space");
    generations.space = (struct bounds){vm_offset("ContiguousSpace Space", "_bottom"),
                                        vm_offset("ContiguousSpace", "_top")};
    generations.memory =
        (struct bounds){vm_offset("VirtualSpace", "_low"), vm_offset("VirtualSpace", "_high")};
    use_generations_if_found();
}

static void locate_parallel(const void *heap) {
    const void *young = vm_part(heap, "ParallelScavengeHeap", "_young_gen");
    const void *old = vm_part(heap, "ParallelScavengeHeap", "_old_gen");
    generations.eden = vm_part(young, "PSYoungGen", "_eden_space");
    generations.survivor_pointer = vm_field(young, "PSYoungGen", "_from_space");
    generations.old = vm_part(old, "PSOldGen", "_object_space");
    generations.young_memory = vm_part(young, "PSYoungGen", "_virtual_space");
    generations.old_memory = vm_part(old, "PSOldGen", "_virtual_space");
    generations.space = (struct bounds){vm_offset("MutableSpace ImmutableSpace", "_bottom"),
                                        vm_offset("MutableSpace", "_top")};
    generations.memory = (struct bounds){vm_offset("PSVirtualSpace", "_committed_low_addr"),
                                         vm_offset("PSVirtualSpace", "_committed_high_addr")};
    use_generations_if_found();
}

// G1's own running total leaves out the regions being filled, so the regions are added up.
static struct {
    const char *const *regions;
    const size_t *count;
    const void *region_size, *committed[3];
    struct bounds filled;
    int64_t type_offset, old_mask;
    const void *old_capacity; // JDK 8 shows this instead of the regions' types
} g1;

static struct heap_sizes read_g1(void) {
    struct heap_sizes sizes = {0};
    int64_t region_size = jvm_word_at(g1.region_size);
    for (size_t i = 0; i < *g1.count; i++) {
        const char *region = g1.regions[i];
        if (!region)
            continue;
        // On JDK 8, the first region of a humongous object spans all the others.
        int64_t used = gcs_min(length_of(region, g1.filled), region_size);
        sizes.used += used;
        if (!g1.old_capacity && (*(const int32_t *)(region + g1.type_offset) & g1.old_mask))
            sizes.old += used;
    }
    if (g1.old_capacity)
        sizes.old = jvm_word_at(g1.old_capacity);
    for (size_t i = 0; i < GCS_COUNT_OF(g1.committed); i++)
        sizes.committed += jvm_word_at(g1.committed[i]);
    return sizes;
}

static void locate_g1(const void *heap) {
    static const char region[] =
        "G1HeapRegion HeapRegion G1ContiguousSpace G1OffsetTableContigSpace";
    const void *table = vm_part(vm_part(heap, "G1CollectedHeap", "_hrm"),
                                "G1HeapRegionManager HeapRegionManager", "_regions");
    g1.regions = vm_follow(vm_field(table, "G1HeapRegionTable", "_base"));
    g1.count = vm_field(table, "G1HeapRegionTable", "_length");
    g1.region_size = vm_static(region, "GrainBytes");
    g1.filled = (struct bounds){vm_offset(region, "_bottom"), vm_offset(region, "_top")};
    if (g1.filled.low < 0)
        g1.filled.low = vm_offset("Space", "_bottom");
    g1.type_offset = vm_offset(region, "_type");
    g1.old_mask = vm_constant("G1HeapRegionType::OldMask HeapRegionType::OldMask");
    const void *old_set = vm_part(heap, "G1CollectedHeap", "_old_set");
    g1.old_capacity = vm_field(vm_part(old_set, "HeapRegionSetBase", "_count"),
                               "HeapRegionSetCount", "_capacity");

    static const char *const committed[] = {"_eden_space_committed _eden_committed",
                                            "_survivor_space_committed _survivor_committed",
                                            "_old_gen_committed _old_committed"};
    const void *monitor = vm_part(heap, "G1CollectedHeap", "_monitoring_support _g1mm");
    bool found = g1.regions && g1.count && g1.region_size && are_known(g1.filled) &&
                 (g1.old_capacity || (g1.type_offset >= 0 && g1.old_mask >= 0));
    for (size_t i = 0; i < GCS_COUNT_OF(committed); i++) {
        g1.committed[i] = vm_field(monitor, "G1MonitoringSupport", committed[i]);
        found &= g1.committed[i] != NULL;
    }
    if (found)
        read_sizes = read_g1;
}

// ZGC and Shenandoah keep totals. Since JDK 25, ZGC has a pair for each NUMA node.
enum { ZGC_PARTITION_STRIDE = 4096 };

static struct {
    const char *used, *committed;
    size_t count;
} totals = {.count = 1};

static struct heap_sizes read_totals(void) {
    struct heap_sizes sizes = {jvm_word_at(totals.used), GCS_UNKNOWN,
                               word_or_unknown(totals.committed)};
    for (size_t i = 1; i < totals.count; i++) {
        sizes.used += jvm_word_at(totals.used + i * ZGC_PARTITION_STRIDE);
        sizes.committed += jvm_word_at(totals.committed + i * ZGC_PARTITION_STRIDE);
    }
    return sizes;
}

// While there were two ZGCs, the older one had its own names.
static void locate_zgc(const void *heap) {
    bool is_x = vm_offset("XHeap", "_page_allocator") >= 0 && !vm_flag("ZGenerational");
    const void *inner = vm_part(heap, is_x ? "XCollectedHeap" : "ZCollectedHeap", "_heap");
    const void *owner = vm_part(inner, is_x ? "XHeap" : "ZHeap", "_page_allocator");
    const char *type = is_x ? "XPageAllocator" : "ZPageAllocator";
    const void *partitions = vm_part(owner, type, "_partitions");
    const uint32_t *node_count = vm_static("ZNUMA", "_count");
    if (partitions && node_count) {
        owner = vm_follow(vm_field(partitions, "ZPerNUMAZPartition", "_addr"));
        type = "ZPartition";
        totals.count = *node_count;
    }
    totals.used = vm_field(owner, type, "_used");
    totals.committed = vm_field(owner, type, "_capacity");
    if (totals.used && (totals.committed || totals.count == 1))
        read_sizes = read_totals;
}

static void locate_shenandoah(const void *heap) {
    const void *global = vm_part(heap, "ShenandoahHeap", "_global_generation");
    totals.used = global ? vm_field(global, "ShenandoahGeneration", "_used")
                         : vm_field(heap, "ShenandoahHeap", "_used");
    totals.committed = vm_field(heap, "ShenandoahHeap", "_committed");
    if (totals.used)
        read_sizes = read_totals;
}

void heap_locate(enum jvm_collector collector) {
    const void *heap = vm_follow(vm_static("Universe", "_collectedHeap"));
    if (collector == JVM_SERIAL || collector == JVM_CMS)
        locate_serial(heap, collector == JVM_CMS);
    else if (collector == JVM_PARALLEL)
        locate_parallel(heap);
    else if (collector == JVM_G1)
        locate_g1(heap);
    else if (collector == JVM_ZGC)
        locate_zgc(heap);
    else if (collector == JVM_SHENANDOAH)
        locate_shenandoah(heap);
}

struct heap_sizes heap_read(void) {
    return read_sizes ? read_sizes() : (struct heap_sizes){GCS_UNKNOWN, GCS_UNKNOWN, GCS_UNKNOWN};
}
