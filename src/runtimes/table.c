#include "runtimes/table.h"

#define RUNTIME(name) extern const struct runtime name;
#define LOG_FORMAT(name) extern const struct log_format name;
#include "log_format_list.h"
#include "runtime_list.h"
#undef RUNTIME
#undef LOG_FORMAT

#define RUNTIME(name) &(name),
#define LOG_FORMAT(name) &(name),

const struct runtime *const runtimes[] = {
#include "runtime_list.h"
    NULL};

const struct log_format *const log_formats[] = {
#include "log_format_list.h"
    NULL};

const struct runtime *runtime_named(const char *name) {
    for (const struct runtime *const *runtime = runtimes; name && *runtime; runtime++)
        if (strcmp((*runtime)->name, name) == 0)
            return *runtime;
    return NULL;
}

// gcstats holds every string by which it knows a runtime, and this one too.
static bool is_gcstats(const struct executable *executable) {
    return executable_has_text(executable, "the table of runtimes in gcstats");
}

static bool has_no_probe(const struct runtime *runtime) {
    return runtime->follow && !runtime->follows_static_only;
}

const struct runtime *runtime_of(const struct target *target, bool any) {
    // Those without a probe go first: they are told at a glance, where the rest search the file.
    for (int pass = 0; pass < (any || target->executable->is_static ? 2 : 1); pass++)
        for (const struct runtime *const *row = runtimes; *row; row++)
            if (has_no_probe(*row) == (pass == 0) && (*row)->recognise && (*row)->recognise(target))
                return pass > 0 && is_gcstats(target->executable) ? NULL : *row;
    return NULL;
}
