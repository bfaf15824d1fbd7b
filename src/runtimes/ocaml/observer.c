#include "runtimes/ocaml/observer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "runtimes/ocaml/folder.h"
#include "runtimes/ocaml/ledger.h"
#include "runtimes/ocaml/ring_size.h"
#include "runtimes/ocaml/rings.h"
#include "system/memory.h"
#include "system/proc.h"

#define SHORTEST_QUIET_WAIT (5 * GCS_MILLISECOND)

// The probe calls for a reading long before a ring of this many bytes is full.
#define SMALLEST_RING_LEFT_TO_PROBE (4 << 20)

// Where nothing announces a flood, even a quiet ring is read before one could fill it. A lone
// domain has to collect in order to write, but one that waits for another writes as it spins.
#define LONE_NANOSECONDS_PER_BYTE 2.5
#define SPINNING_NANOSECONDS_PER_BYTE 0.6

#define OLD_RUNTIME "it is OCaml 4, which has no runtime events"
#define EVENTS_ON "start it with " OCAML_START_VARIABLE "=1"

struct ring_observer {
    struct observer observer;
    struct ocaml_file file;
    int descriptor; // or -1
    struct gcs_stream *stream;
    struct ocaml_decoder *decoder;
    struct ocaml_rings *rings;
    struct ocaml_folder *folder;
    // Opens the file of a process that has no probe to hand it over.
    int (*find)(const struct ring_observer *self);
    bool is_ready; // until then, a file may hold what an earlier process with this id left

    int64_t created_at, read_at;
    int64_t created_on; // by the clock that dates files
};

// The file is read and never mapped: its owner could truncate it, which would be a SIGBUS.
static bool read_file(struct ocaml_file *file, uint64_t offset, void *buffer, size_t length) {
    const struct ring_observer *self =
        (void *)((char *)file - offsetof(struct ring_observer, file));
    return pread(self->descriptor, buffer, length, (off_t)offset) == (ssize_t)length;
}

static bool open_rings(struct ring_observer *self) {
    if (self->descriptor < 0 && self->find)
        self->descriptor = self->find(self);
    if (self->rings || !self->is_ready || self->descriptor < 0)
        return self->rings != NULL;
    self->rings = ocaml_rings_open(&self->file, self->decoder);
    if (self->rings)
        gcs_send_unobserved(self->stream, "");
    return self->rings != NULL;
}

static double longest_safe_wait(const struct ring_observer *self, double capacity) {
    if (self->observer.hears_probe && capacity >= SMALLEST_RING_LEFT_TO_PROBE)
        return (double)GCS_SECOND;
    double flood = ocaml_running_domains(self->decoder) > 1 ? SPINNING_NANOSECONDS_PER_BYTE
                                                            : LONE_NANOSECONDS_PER_BYTE;
    return fmax(capacity * flood, SHORTEST_QUIET_WAIT);
}

static int64_t poll_rings(struct observer *observer) {
    struct ring_observer *self = (struct ring_observer *)observer;
    int64_t now = gcs_now();
    if (!open_rings(self))
        return shared_wait(gcs_max(now - self->created_at, SHORTEST_QUIET_WAIT));
    double capacity = (double)ocaml_rings_capacity(self->rings);
    double fresh = (double)ocaml_rings_read(self->rings);
    double wait = longest_safe_wait(self, capacity);
    // At the present rate, come back before a quarter of the ring is full.
    if (fresh > 0)
        wait = fmin(wait, (double)(now - self->read_at) * capacity / 4 / fresh);
    self->read_at = now;
    return shared_wait((int64_t)wait);
}

static void take_message(struct observer *observer, const struct gcs_event *message) {
    struct ring_observer *self = (struct ring_observer *)observer;
    self->is_ready |= message->subject == OCAML_STARTED;
    ocaml_decode_message(self->decoder, message);
}

static bool may_open_cursor(pid_t pid) {
    char *stubs = proc_find_mapping(pid, "dllcamlruntime_events");
    struct executable executable;
    bool may = stubs != NULL;
    if (!may && proc_open_executable(pid, &executable)) {
        may = executable_has_text(&executable, OCAML_CURSOR_TEXT);
        executable_close(&executable);
    }
    free(stubs);
    return may;
}

// The runtime removes the file that the probe named only if it ends in good order.
static void remove_named_file(const struct ring_observer *self, bool ended) {
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", self->descriptor);
    const char *name = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    if (name && strncmp(name, OCAML_PRIVATE_MARK, strlen(OCAML_PRIVATE_MARK)) == 0 &&
        (ended || !may_open_cursor(self->observer.pid)))
        unlink(path);
}

static void finish(struct observer *observer, bool ended) {
    struct ring_observer *self = (struct ring_observer *)observer;
    if (open_rings(self))
        ocaml_rings_read(self->rings);

    ocaml_rings_close(self->rings);
    ocaml_decoder_finish(self->decoder);
    if (self->descriptor >= 0) {
        remove_named_file(self, ended);
        close(self->descriptor);
    }
    ocaml_folder_remove(self->folder);
    free(self);
}

static struct ring_observer *observer_new(const struct target *target, int descriptor) {
    struct ring_observer *self = allocate(1, sizeof *self);
    *self = (struct ring_observer){
        .observer = {.poll = poll_rings, .decode = take_message, .finish = finish},
        .file = {read_file},
        .descriptor = descriptor,
        .stream = target->stream,
        .decoder = ocaml_decoder_new(target->stream, target->wants_spans),
        .is_ready = true,
        .created_at = gcs_now(),
        .created_on = gcs_clock(CLOCK_REALTIME_COARSE)};
    self->read_at = self->created_at;
    gcs_send_unobserved(self->stream, "its event rings were never set up, or were damaged");
    return self;
}

struct observer *ocaml_accompany(const struct target *target) {
    // The probe of OCaml 4 sends all its events itself.
    if (target->attachment < 0)
        return NULL;
    struct ring_observer *self = observer_new(target, target->attachment);
    self->is_ready = false;
    return &self->observer;
}

// Takes over `path`.
static int open_events(char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
    free(path);
    return file;
}

static int open_mapped_events(pid_t pid) {
    char *path = proc_find_mapping(pid, OCAML_EVENTS_SUFFIX);
    errno = ENOENT;
    int file = path ? open_events(format_text("/proc/%ld/root%s", (long)pid, path)) : -1;
    free(path);
    return file;
}

static int find_by_mapping(const struct ring_observer *self) {
    return open_mapped_events(self->observer.pid);
}

static bool changed_since(int file, int64_t time) {
    struct stat status;
    return fstat(file, &status) == 0 && gcs_nanoseconds(status.st_ctim) >= time;
}

static int find_by_name(const struct ring_observer *self) {
    const char *folder =
        self->folder ? ocaml_folder_path(self->folder) : getenv(OCAML_FOLDER_VARIABLE);
    int file = open_events(
        format_text("%s/%ld" OCAML_EVENTS_SUFFIX, folder ? folder : ".", (long)self->observer.pid));
    // In a container, the last run probably had the same id, and may have left its file.
    if (file < 0 || self->folder || changed_since(file, self->created_on))
        return file;
    close(file);
    return -1;
}

static bool has_runtime_events(const struct target *target) {
    return executable_has_text(target->executable, OCAML_START_VARIABLE);
}

struct observer *ocaml_prepare(const struct target *target, struct launch_plan *plan) {
    const char *refusal = has_runtime_events(target) ? NULL : OLD_RUNTIME ", and statically linked";
    struct ocaml_folder *folder = NULL;
    if (!refusal && !ocaml_user_has_set(OCAML_START_VARIABLE))
        folder = ocaml_folder_make(plan, &refusal);
    if (refusal) {
        gcs_send_unobserved(target->stream, refusal);
        return NULL;
    }
    struct ring_observer *self = observer_new(target, -1);
    self->folder = folder;
    self->find = find_by_name;
    if (!folder)
        gcs_send_unobserved(self->stream, "it removed its events file before that could be opened; "
                                          "set " OCAML_PRESERVE_VARIABLE "=1");
    return &self->observer;
}

struct observer *ocaml_follow(const struct target *target) {
    if (!has_runtime_events(target)) {
        gcs_send_unobserved(target->stream, OLD_RUNTIME ", and statically linked");
        return NULL;
    }
    struct ring_observer *self = observer_new(target, -1);
    self->find = find_by_mapping;
    gcs_send_unobserved(self->stream,
                        "it is statically linked; make it gcstats's own command, or " EVENTS_ON);
    return &self->observer;
}

struct observer *ocaml_attach(const struct target *target, struct problem *problem) {
    int descriptor = open_mapped_events(target->pid);
    if (descriptor < 0) {
        if (errno != ENOENT)
            fail(problem, "cannot open its events file: %s", strerror(errno));
        else if (has_runtime_events(target))
            fail(problem, "its runtime events are off; " EVENTS_ON ", or with `gcstats COMMAND`");
        else
            fail(problem, OLD_RUNTIME "; start it with `gcstats COMMAND` instead");
        return NULL;
    }
    struct ring_observer *self = observer_new(target, descriptor);
    if (open_rings(self))
        ocaml_rings_skip(self->rings);
    gcs_send_phase(target->stream, GCS_PHASE_MUT, gcs_now(), proc_cpu(target->pid));
    // Its next items include what it allocated before this moment, and never those after the last.
    ocaml_label_allocation(target->stream, GCS_ESTIMATE);
    return &self->observer;
}
