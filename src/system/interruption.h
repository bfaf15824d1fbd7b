// The signals that ask gcstats to stop watching and to report.
#ifndef SYSTEM_INTERRUPTION_H
#define SYSTEM_INTERRUPTION_H

#include <signal.h>

// SIGINT, SIGTERM, SIGQUIT and, except under nohup, SIGHUP.
sigset_t interrupting_signals(void);

// Blocks the signals, and returns a descriptor from which to read them.
int open_signal_file(const sigset_t *set);

#endif
