#include "source/shared_ring.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CAPACITY_MAX = 1 << 26 };

static void give_pages_back(struct gcs_ring_reader *reader, size_t offset, size_t length) {
    const struct shared_ring *ring = (struct shared_ring *)reader;
    if (fallocate(ring->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset,
                  (off_t)length) != 0)
        memset((char *)reader->ring.header + offset, 0, length);
}

// 0 unless the file is a ring. If it could shrink, reading it could raise SIGBUS.
static size_t capacity_of(int file) {
    struct stat status;
    int seals = fcntl(file, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(file, &status) != 0)
        return 0;
    off_t capacity = status.st_size - GCS_RING_DATA_OFFSET;
    bool fits = capacity >= GCS_RING_MIN_CAPACITY && capacity <= CAPACITY_MAX &&
                (capacity & (capacity - 1)) == 0;
    return fits ? (size_t)capacity : 0;
}

bool shared_ring_open(struct shared_ring *ring, int handed) {
    *ring = (struct shared_ring){0};
    size_t capacity = capacity_of(handed);
    // It is opened afresh, because the descriptor that was handed over shares the writer's lock.
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", handed);
    int file = capacity > 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
    close(handed);
    if (file < 0)
        return false;
    void *memory =
        mmap(NULL, GCS_RING_DATA_OFFSET + capacity, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        close(file);
        return false;
    }
    ring->reader = (struct gcs_ring_reader){.ring = {memory, capacity}, .clear = give_pages_back};
    ring->file = file;
    return true;
}

void shared_ring_close(struct shared_ring *ring) {
    if (!shared_ring_is_open(ring))
        return;
    munmap(ring->reader.ring.header, GCS_RING_DATA_OFFSET + ring->reader.ring.capacity);
    close(ring->file);
    *ring = (struct shared_ring){0};
}

bool shared_ring_is_abandoned(const struct shared_ring *ring) {
    return shared_ring_is_open(ring) && flock(ring->file, LOCK_EX | LOCK_NB) == 0;
}
