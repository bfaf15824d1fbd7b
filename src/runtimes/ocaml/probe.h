// The parts of the OCaml probe.
#ifndef RUNTIMES_OCAML_PROBE_H
#define RUNTIMES_OCAML_PROBE_H

#include "preload/probe.h"
#include "runtimes/ocaml/message.h"

// What the program is made of.
struct ocaml_program {
    const char *object; // that holds the runtime, for hook_import
    bool has_cursor;    // it links the Runtime_events library
    bool is_bytecode;   // so it may load that library later
};

// probe_hooks.c observes OCaml 4. False if it exports too little.
bool observe_through_hooks(struct ocaml_program program);

// probe_settings.c turns OCaml 5's events on, in this process alone.
void observe_through_events(struct ocaml_program program);

// probe_file.c gives the runtime its events file, and the launcher a descriptor of it.

enum ring_owner { RINGS_UNUSED, RINGS_OURS, RINGS_THE_USERS };

struct ring_plan {
    struct ocaml_program program;
    enum ring_owner owner;
    uint64_t file_bytes;
    char stem[64]; // the runtime takes this for a folder, but it only starts our files' names
    bool is_named; // the program may want to open the file itself
};

// False if the runtime must be left alone. `plan` must stay valid.
bool take_over_events_file(const struct ring_plan *plan);

// Takes the pages that the rings have touched out of the resident set. What they hold is kept.
void release_ring_pages(void);

// A forked child's rings wait in a file of its own, so that one that only goes on to exec is never
// reported. This gives them to the launcher. False if none were waiting, or it did not take them.
bool share_waiting_rings(void);

// Where the rings are mapped, unless they are the user's.
void *our_rings(void);

// probe_locking.c steps in front of mlockall.
void keep_rings_unlocked(void);

// probe_clock.c steps in front of the clock that the runtime reads for each item.
bool watch_clock(const char *object);
// This thread's next reading is for a file's first item.
void expect_first_item(void);
// Tells the launcher when that was.
void send_start(void);

// probe_domains.c reads the runtime's own counts. All of it does nothing if they cannot be found.

// Call it on the main thread, after the collector has been set up and before any OCaml code runs.
void find_domains(void);
bool knows_domains(void);
// Call it before each item. Returns the thread's domain, or GCS_UNKNOWN if it has none.
int64_t follow_domain(void);
// In a forked child: the counts start again from here.
void restart_counts(void);
void send_inherited_counts(struct gcs_stream *stream);
void send_counts(struct gcs_stream *stream);

// probe_memory.c: copies from an address that may not be valid.
bool copy_safely(void *to, const void *from, size_t length);

#endif
