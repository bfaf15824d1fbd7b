// The runtime binds its library's native methods by name, through two kinds of constant table.
#include "runtimes/dotnet/probe_natives.h"

#include "core/text.h"
#include "preload/hook.h"
#include "preload/image.h"

enum row_layout { FLAGS_FUNCTION_NAME, NAME_FUNCTION };

struct natives natives;

static void take_if_wanted(const struct wanted_symbol *wanted, size_t count, const char *name,
                           void *function) {
    for (size_t i = 0; i < count; i++)
        if (name[0] == wanted[i].name[0] && strcmp(name, wanted[i].name) == 0)
            memcpy(wanted[i].pointer, &function, sizeof function);
}

static void search_tables(const void *inside_runtime, enum row_layout layout,
                          const struct wanted_symbol *wanted, size_t count) {
    struct dl_phdr_info runtime = image_at(inside_runtime);
    const ElfW(Phdr) *tables = object_segment(&runtime, PT_GNU_RELRO);
    if (!tables)
        return;
    char *const *words = object_address(&runtime, tables->p_vaddr & -sizeof *words);
    for (size_t i = 2; i + 1 < tables->p_memsz / sizeof *words; i++) {
        bool follows_pointer = (uintptr_t)words[i - 2] - runtime.dlpi_addr < tables->p_vaddr;
        if (layout == FLAGS_FUNCTION_NAME && follows_pointer)
            continue;
        void *function = words[layout == NAME_FUNCTION ? i + 1 : i - 1];
        const ElfW(Phdr) *code = function ? object_contains(&runtime, function) : NULL;
        const ElfW(Phdr) *text = code && words[i] ? object_contains(&runtime, words[i]) : NULL;
        // Where code has a segment to itself no name is in it, and looking would page it all in.
        if (text && (code->p_flags & PF_X) && (text != code || code->p_offset == 0))
            take_if_wanted(wanted, count, words[i], function);
    }
}

bool find_natives(const void *inside_runtime) {
    const struct wanted_symbol wanted[] = {
        {"GetMemoryInfo", &natives.memory_info},
        {"get_IsServerGC", &natives.is_server},
        {"GetTotalAllocatedBytes", &natives.allocated_bytes},
        {"GetTotalAllocatedBytesApproximate", &natives.allocated_bytes},
    };
    search_tables(inside_runtime, FLAGS_FUNCTION_NAME, wanted, GCS_COUNT_OF(wanted));
    return natives.memory_info && natives.is_server && natives.allocated_bytes;
}

variable_setter *find_variable_setter(const void *inside_runtime) {
    variable_setter *setter = NULL;
    const struct wanted_symbol wanted = {"SetEnvironmentVariableW", &setter};
    search_tables(inside_runtime, NAME_FUNCTION, &wanted, 1);
    return setter;
}
