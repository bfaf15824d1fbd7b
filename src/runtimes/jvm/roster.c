#include "runtimes/jvm/roster.h"

#include "core/event.h"
#include "system/remote_memory.h"

enum { THREADS_MAX = 1 << 17, BATCH = 64 };

static bool read_pieces(pid_t pid, void *buffer, const struct iovec *pieces, size_t count) {
    struct iovec whole = {buffer, count * pieces[0].iov_len};
    return process_vm_readv(pid, &whole, 1, pieces, count, 0) == (ssize_t)whole.iov_len;
}

static bool is_sound(const struct jvm_roster *roster) {
    const struct jvm_thread_layout *layout = &roster->layout;
    int64_t last = gcs_max(gcs_max(layout->retired_bytes, layout->buffer_start),
                           gcs_max(layout->buffer_top, layout->buffer_end));
    return roster->changes % 2 == 0 && roster->count <= THREADS_MAX && roster->ended_bytes >= 0 &&
           layout->length <= JVM_THREAD_SPAN_MAX &&
           (size_t)last + sizeof(int64_t) <= layout->length;
}

static int64_t read_batch(pid_t pid, const struct jvm_roster *roster, size_t first, size_t count) {
    void *addresses[BATCH];
    struct iovec pieces[BATCH];
    char spans[BATCH * JVM_THREAD_SPAN_MAX];
    if (!read_remote_memory(pid, (uintptr_t)roster->spans + first * sizeof *addresses, addresses,
                            count * sizeof *addresses))
        return GCS_UNKNOWN;
    for (size_t i = 0; i < count; i++)
        pieces[i] = (struct iovec){addresses[i], roster->layout.length};
    if (!read_pieces(pid, spans, pieces, count))
        return GCS_UNKNOWN;
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total = gcs_add(total,
                        jvm_thread_allocated(&roster->layout, spans + i * roster->layout.length));
    return total;
}

int64_t jvm_roster_read(pid_t pid, uintptr_t address, size_t *thread_count) {
    struct jvm_roster roster, afterwards;
    if (!read_remote_memory(pid, address, &roster, sizeof roster) || !is_sound(&roster))
        return GCS_UNKNOWN;
    *thread_count = roster.count;
    int64_t total = roster.ended_bytes;
    for (size_t first = 0; first < roster.count; first += BATCH) {
        size_t left = roster.count - first;
        int64_t batch = read_batch(pid, &roster, first, left < BATCH ? left : BATCH);
        if (batch < 0)
            return GCS_UNKNOWN;
        total = gcs_add(total, batch);
    }
    bool stood_still = read_remote_memory(pid, address, &afterwards, sizeof afterwards) &&
                       afterwards.changes == roster.changes;
    return stood_still ? total : GCS_UNKNOWN;
}
