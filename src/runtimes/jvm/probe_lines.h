// Since JDK 9, only the VM's logging names every pause and cycle. The probe gives it one more
// output, which is a function here and no file, and takes a reading as each line is written.
// JVMTI is left alone: merely asking for it slows every switch of a virtual thread.
#ifndef RUNTIMES_JVM_PROBE_LINES_H
#define RUNTIMES_JVM_PROBE_LINES_H

#include <stdbool.h>

// The option to add after the program's own, or NULL if this VM's output cannot be caught. The
// option is taken off the VM's list of arguments as soon as it has been read.
const char *lines_prepare(void);

// Whether the VM did open that output.
bool lines_are_caught(void);

#endif
