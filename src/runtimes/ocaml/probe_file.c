// The runtime opens, sizes and maps its events file as it starts, and again in each forked child,
// and aborts if any of that fails. So none of it may fail for a file that the user did not ask for.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/probe.h"
#include "runtimes/ocaml/ring_size.h"

// Stands in for a file that cannot be made. Its rings are private memory that nobody reads.
enum { NO_FILE = INT_MAX };

static struct {
    int (*open)(const char *path, int flags, ...);
    int (*ftruncate)(int file, off_t length);
    void *(*mmap)(void *address, size_t length, int protection, int flags, int file, off_t offset);
    int (*munmap)(void *address, size_t length);
    int (*pthread_create)(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
} real;

static const struct ring_plan *plan;
static bool is_expected = true; // the runtime has yet to open this process's file
static _Atomic int file = -1;   // until the runtime has mapped it
static void *_Atomic mapping;
static void *waiting_rings;
static size_t mapping_bytes;
static bool is_forked, has_stopped;

static void *map_privately(void *address, size_t length, int flags) {
    return real.mmap(address, length, PROT_READ | PROT_WRITE,
                     flags | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

// Unix.fork starts new rings, but after a fork in C the child would write in its parent's.
static void leave_parents_rings(void) {
    struct ocaml_file_header *rings = waiting_rings ? waiting_rings : our_rings();
    if (rings) {
        struct ocaml_file_header header = *rings;
        if (map_privately(rings, mapping_bytes, MAP_FIXED) != MAP_FAILED)
            *rings = header;
    }
    mapping = waiting_rings = NULL;
    is_expected = is_forked = true;
    restart_counts();
}

static const struct probe probe = {
    .runtime = "ocaml", .forked = leave_parents_rings, .child_has_run = share_waiting_rings};

static void stop(void) {
    if (has_stopped || !probe_connect_at_end())
        return;
    has_stopped = true;
    struct gcs_event event;
    gcs_event_init(&event, GCS_EVENT_RAW);
    event.subject = OCAML_STOPPED;
    gcs_event_set(&event, GCS_TIME, gcs_now());
    gcs_event_set(&event, GCS_CPU, gcs_process_cpu());
    gcs_send(probe_stream(), &event);
    send_counts(probe_stream());
}

// After an uncaught exception the runtime exits without stopping its rings.
static void stop_at_exit(void) {
    if (is_expected && !is_forked && plan->owner == RINGS_THE_USERS)
        probe_give_up(&probe, "it was left to start its own runtime events, and never did; "
                              "set " OCAML_START_VARIABLE "=1");
    stop();
}

// Makes this process's file, and hands it over. False if the launcher did not take it.
static bool make_file(void) {
    if (plan->file_bytes > ocaml_file_size_limit()) {
        file = NO_FILE;
        probe_give_up(&probe, "it lowered its limit on file size (ulimit -f) before it forked");
        return false;
    }
    char path[sizeof plan->stem + 32];
    snprintf(path, sizeof path, "%s-%ld" OCAML_EVENTS_SUFFIX, plan->stem, (long)getpid());
    int named = plan->is_named ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    int made = named >= 0 ? named : memfd_create("gcstats-rings", MFD_CLOEXEC);
    file = made >= 0 ? made : NO_FILE;
    if (made >= 0 && probe_connect(&probe, made))
        return true;
    // Nobody would remove it after an abnormal end.
    if (named >= 0 && !(is_forked && plan->program.has_cursor))
        unlink(path);
    return false;
}

// A file that the program may open by name cannot wait.
static bool must_wait(void) { return is_forked && plan->owner == RINGS_OURS && !plan->is_named; }

// Private memory would be charged in full where overcommit is off. The runtime closes this file, so
// it cannot be the one that is handed over.
static int make_waiting_file(void) {
    int made = plan->file_bytes > ocaml_file_size_limit()
                   ? -1
                   : memfd_create("gcstats-rings", MFD_CLOEXEC);
    return made >= 0 ? made : NO_FILE;
}

// A core dump would fill every hole in our rings.
static void keep_from_dumps(void *rings) {
    if (plan->owner == RINGS_OURS)
        madvise(rings, mapping_bytes, MADV_DONTDUMP);
}

static bool move_to_file(struct ocaml_file_header *rings) {
    enum { FIRST_ITEMS_BYTES = 4096 };
    size_t used = rings->rings_offset + FIRST_ITEMS_BYTES;
    return real.ftruncate(file, (off_t)mapping_bytes) == 0 &&
           pwrite(file, rings, used, 0) == (ssize_t)used &&
           real.mmap(rings, mapping_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
                     0) == rings;
}

bool share_waiting_rings(void) {
    void *rings = waiting_rings;
    if (!rings)
        return false;
    waiting_rings = NULL;
    int error = errno;
    bool is_shared = make_file() && move_to_file(rings);
    close(file);
    file = -1;
    if (is_shared) {
        keep_from_dumps(rings);
        mapping = rings;
        send_inherited_counts(probe_stream());
        send_start();
    }
    errno = error;
    return is_shared;
}

// Rings can be moved only while there is no other thread to write in them.
static int create_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                         void *argument) {
    share_waiting_rings();
    return real.pthread_create(thread, attributes, run, argument);
}

static bool is_events_file(const char *path, int flags) {
    if (!is_expected || (flags & ~O_CLOEXEC) != (O_RDWR | O_CREAT))
        return false;
    char name[32];
    snprintf(name, sizeof name, "%ld" OCAML_EVENTS_SUFFIX, (long)getpid());
    const char *slash = strrchr(path, '/');
    return strcmp(slash ? slash + 1 : path, name) == 0 &&
           (plan->owner != RINGS_OURS || strncmp(path, plan->stem, strlen(plan->stem)) == 0);
}

static int open_file(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (!is_events_file(path, flags))
        return real.open(path, flags, mode);
    is_expected = false;
    int error = errno;
    if (plan->owner == RINGS_OURS) {
        if (must_wait())
            file = make_waiting_file();
        else if (is_forked)
            make_file();
        // This is the runtime's own copy of the name, by which it removes the file and by which a
        // cursor opens it.
        ((char *)path)[strlen(plan->stem)] = '-';
    } else {
        file = real.open(path, flags, mode);
        if (file < 0)
            return -1;
        probe_connect(&probe, file);
    }
    if (is_forked && probe_is_connected())
        send_inherited_counts(probe_stream());
    errno = error;
    return file;
}

static int size_file(int descriptor, off_t length) {
    return descriptor == NO_FILE && file == NO_FILE ? 0 : real.ftruncate(descriptor, length);
}

static void *map_file(void *address, size_t length, int protection, int flags, int descriptor,
                      off_t offset) {
    if (descriptor < 0 || descriptor != file || is_expected)
        return real.mmap(address, length, protection, flags, descriptor, offset);
    file = -1;
    void *memory = descriptor == NO_FILE
                       ? map_privately(NULL, length, 0)
                       : real.mmap(address, length, protection, flags, descriptor, offset);
    if (memory == MAP_FAILED)
        return memory;
    mapping_bytes = length;
    keep_from_dumps(memory);
    if (must_wait())
        waiting_rings = memory;
    else if (descriptor != NO_FILE)
        mapping = memory;
    else
        return memory;
    expect_first_item();
    return memory;
}

// The runtime unmaps its rings only as it exits, with every domain stopped: the moment to count.
// They are left mapped, so that release_ring_pages can never meet anything else at their address.
static int unmap_file(void *address, size_t length) {
    if (address == waiting_rings)
        share_waiting_rings();
    if (!address || address != mapping)
        return real.munmap(address, length);
    stop();
    return 0;
}

void *our_rings(void) { return plan->owner == RINGS_OURS ? mapping : NULL; }

void release_ring_pages(void) {
    void *memory = our_rings();
    if (memory)
        madvise(memory, mapping_bytes, MADV_DONTNEED);
}

bool take_over_events_file(const struct ring_plan *chosen) {
    plan = chosen;
    const char *object = plan->program.object;
    if (!hook_import(object, "mmap64", (void *)map_file, &real.mmap) ||
        !hook_import(object, "munmap", (void *)unmap_file, &real.munmap) ||
        !hook_import(object, "ftruncate64", (void *)size_file, &real.ftruncate) ||
        !hook_import(object, "pthread_create", (void *)create_thread, &real.pthread_create) ||
        !hook_import(object, "open64", (void *)open_file, &real.open) || !watch_clock(object)) {
        is_expected = false;
        probe_give_up(&probe, "this build sets its events up in a way that gcstats does not know");
        return false;
    }
    if (plan->owner == RINGS_OURS && !make_file()) {
        is_expected = false;
        close(file);
        file = -1;
        return false;
    }
    keep_rings_unlocked();
    atexit(stop_at_exit);
    probe_on_exit_at_once(object, stop);
    return true;
}
