// Makes each signal reach the program once, as it would without gcstats in between.
//
// The program shares gcstats's process group, so a signal to the group (Ctrl-C, `kill %1`) reaches
// it directly, while one to gcstats alone must be passed on. The two look the same on arrival. So a
// witness process sits in the group with every signal blocked, and is asked whether it got one too.
#ifndef SOURCE_SIGNALS_H
#define SOURCE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

#include "system/problem.h"

struct signals {
    int ready; // readable when a signal has come
    sigset_t inherited_mask;
    struct sigaction inherited_sigchld;
    pid_t program, witness;
    int to_witness;
    bool stop_requested;
    int program_stopped_by; // a signal, or 0
};

struct signal_news {
    bool child_changed;
    bool report_wanted;
};

// Blocks every signal that can be passed on. They stay blocked, so that none cuts the report short.
bool signals_open(struct signals *signals, struct problem *problem);

// In the program's process, before exec: puts back what gcstats was started with.
void signals_restore(const struct signals *signals);

// Starts passing signals on. The witness wipes `own_argv`, so that `pkill -f` does not find it.
void signals_relay_to(struct signals *signals, pid_t program, char **own_argv);

// Deals with those that have come. If the program has stopped for job control, stops too.
struct signal_news signals_handle(struct signals *signals);

void signals_close(struct signals *signals);

#endif
