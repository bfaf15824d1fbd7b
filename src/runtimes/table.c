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

const struct runtime *runtime_of(const struct target *target, bool any) {
    for (const struct runtime *const *row = runtimes; *row; row++) {
        const struct runtime *runtime = *row;
        bool wanted = any || (runtime->follow && !runtime->follows_static_only) ||
                      target->executable->is_static;
        if (wanted && runtime->recognise && runtime->recognise(target))
            return runtime;
    }
    return NULL;
}
