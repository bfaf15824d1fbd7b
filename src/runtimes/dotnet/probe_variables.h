// The variables that make the runtime report its collections. They exist only while it starts.
#ifndef RUNTIMES_DOTNET_PROBE_VARIABLES_H
#define RUNTIMES_DOTNET_PROBE_VARIABLES_H

#include "runtimes/dotnet/probe_natives.h"

// False if the user has set a profiler, or turned profilers off.
bool profiler_is_available(void);

// False if the user has set up a trace.
bool trace_is_available(void);

void set_profiler_variables(void);

// The runtime will open the pipe anew while it starts.
void set_trace_variables(int pipe);

// `in_runtime` may be NULL, to leave the runtime's copy of them alone.
void unset_variables(variable_setter *in_runtime);

#endif
