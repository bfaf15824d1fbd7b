#include "runtimes/dotnet/probe_variables.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/text.h"
#include "runtimes/dotnet/probe_profiler.h"

enum { NAMES_MAX = 8, NAME_SIZE_MAX = 40 };

static const char *names_set[NAMES_MAX];
static size_t name_count;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Whether `test` holds for any of the runtime's variables, given as NAME=VALUE without its prefix.
static bool any_variable(bool (*test)(const char *variable)) {
    static const char *const prefixes[] = {"DOTNET_", "COMPlus_", "CORECLR_"};
    for (char **variable = environ; variable && *variable; variable++)
        for (size_t i = 0; i < GCS_COUNT_OF(prefixes); i++)
            if (starts_with(*variable, prefixes[i]) && test(*variable + strlen(prefixes[i])))
                return true;
    return false;
}

static bool rules_out_profiler(const char *variable) {
    return starts_with(variable, "PROFILER") || starts_with(variable, "ENABLE_PROFILING=") ||
           strcmp(variable, "EnableDiagnostics=0") == 0 ||
           strcmp(variable, "EnableDiagnostics_Profiler=0") == 0;
}

static bool rules_out_trace(const char *variable) {
    static const char *const starts[] = {"EnableEventPipe=", "EventPipeOutput",
                                         "EventPipeConfig=", "EventPipeRundown="};
    for (size_t i = 0; i < GCS_COUNT_OF(starts); i++)
        if (starts_with(variable, starts[i]))
            return true;
    return false;
}

bool profiler_is_available(void) { return !any_variable(rules_out_profiler); }

bool trace_is_available(void) { return !any_variable(rules_out_trace); }

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) == 0)
        names_set[name_count++] = name;
}

void set_profiler_variables(void) {
    Dl_info self;
    if (!dladdr((void *)set_profiler_variables, &self))
        return;
    set_variable("CORECLR_ENABLE_PROFILING", "1");
    set_variable("CORECLR_PROFILER", PROFILER_CLASS_ID);
    set_variable("CORECLR_PROFILER_PATH", self.dli_fname);
}

void set_trace_variables(int pipe) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", pipe);
    set_variable("DOTNET_EventPipeOutputPath", path);
    // The keyword for GC, at the level that leaves out an event for each 100 KB allocated.
    set_variable("DOTNET_EventPipeConfig", "Microsoft-Windows-DotNETRuntime:1:4");
    set_variable("DOTNET_EventPipeOutputStreaming", "1");
    set_variable("DOTNET_EventPipeRundown", "0");
    set_variable("DOTNET_EnableEventPipe", "1");
}

void unset_variables(variable_setter *in_runtime) {
    while (name_count > 0) {
        const char *name = names_set[--name_count];
        unsetenv(name);
        char16_t wide[NAME_SIZE_MAX] = {0};
        for (size_t i = 0; name[i]; i++)
            wide[i] = (char16_t)name[i];
        if (in_runtime)
            in_runtime(wide, NULL);
    }
}
