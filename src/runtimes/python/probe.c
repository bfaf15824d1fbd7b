// The life of a Python process. Each interpreter, whatever its options, asks for the descriptor of
// stderr as soon as its types are ready, and for that of stdin when it is almost up. The probe
// starts at the first, so that next to nothing is collected before it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "preload/probe.h"
#include "runtimes/python/probe_collections.h"
#include "runtimes/python/probe_version.h"

static int (*real_fileno)(FILE *file);
static _Atomic enum { WAITING, REFUSED, STARTING, RUNNING } state;

static const char *interpreter_file(void) { return object_holding((void *)python.is_finalizing); }

static void describe(struct gcs_stream *stream) {
    gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(python_version.text));
    if (state < STARTING)
        return;
    collections_describe(stream);
    gcs_send_note(stream, "This is the cycle collector alone. Reference counting, which frees most "
                          "objects, is part of MUT.");
}

static const struct probe python_probe = {.runtime = "python", .describe = describe};

static void finish_if_connected(void) {
    if (probe_connect_at_end())
        gcs_send_mark(probe_stream(), GCS_EVENT_FINISHED);
}

static void start_first_interpreter(void) {
    state = REFUSED;
    if (!gc_module_listen(&collections_listener)) {
        probe_give_up(&python_probe, "its gc module is not built as this gcstats expects");
        return;
    }
    state = STARTING;
    probe_connect(&python_probe, -1);
    collections_send_earlier(probe_stream());
    atexit(finish_if_connected);
    probe_on_exit_at_once(interpreter_file(), finish_if_connected);
}

static void start_another_interpreter(void) {
    if (gc_module_listen(&collections_listener))
        collections_send_earlier(probe_stream());
    else
        gcs_send_amount(probe_stream(), GCS_EVENT_LOST, 1);
}

// True once for each interpreter. The dict is one that Python keeps for extensions alone.
static bool claim_interpreter(void) {
    if (!python.holds_lock() || !python.peek_at_thread_dict() || python.is_finalizing())
        return false;
    python_object *claims = python.peek_at_interpreter_dict(python.current_interpreter());
    return claims && !python.peek_in_dict(claims, "gcstats") &&
           python.put_in_dict(claims, "gcstats", python.none) == 0;
}

static int watch_fileno(FILE *file) {
    int error = errno;
    if (file == stderr && state != REFUSED && claim_interpreter()) {
        if (state == WAITING)
            start_first_interpreter();
        else
            start_another_interpreter();
    } else if (file == stdin && state == STARTING) {
        state = RUNNING;
        probe_enter(GCS_PHASE_MUT);
    }
    errno = error;
    return real_fileno(file);
}

void probe_start(void) {
    python_read_version();
    if (!python_is_at_least(3, 10))
        probe_give_up(&python_probe, "gcstats needs Python 3.10 or later");
    else if (!python_find_api())
        probe_give_up(&python_probe, "this build does not export the functions of Python's C API");
    else
        hook_import(interpreter_file(), "fileno", (void *)watch_fileno, &real_fileno);
}
