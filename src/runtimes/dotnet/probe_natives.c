// The runtime binds its library's native methods by name, through two kinds of constant table.
#include "runtimes/dotnet/probe_natives.h"

#include "preload/image.h"

enum row_layout { FLAGS_FUNCTION_NAME, NAME_FUNCTION };

struct natives natives;

static bool points_to_text(const struct dl_phdr_info *runtime, const char *word, const char *text) {
    const ElfW(Phdr) *segment = object_contains(runtime, word);
    return segment && (segment->p_flags & PF_R) && strcmp(word, text) == 0;
}

static void *find_function(const void *inside_runtime, const char *name, enum row_layout layout) {
    struct dl_phdr_info runtime = image_at(inside_runtime);
    const ElfW(Phdr) *tables = object_segment(&runtime, PT_GNU_RELRO);
    if (!tables)
        return NULL;
    char *const *words = object_address(&runtime, tables->p_vaddr & -sizeof *words);
    for (size_t i = 2; i + 1 < tables->p_memsz / sizeof *words; i++) {
        // Most words are in runs of pointers. Following those would page in all of the code.
        bool follows_flags = (uintptr_t)words[i - 2] - runtime.dlpi_addr >= tables->p_vaddr;
        char *function = words[layout == NAME_FUNCTION ? i + 1 : i - 1];
        if ((layout == NAME_FUNCTION || follows_flags) && function &&
            (uintptr_t)words[i] - runtime.dlpi_addr < tables->p_vaddr &&
            points_to_text(&runtime, words[i], name) && image_is_code(function))
            return function;
    }
    return NULL;
}

bool find_natives(const void *inside_runtime) {
    natives.memory_info = find_function(inside_runtime, "GetMemoryInfo", FLAGS_FUNCTION_NAME);
    natives.is_server = find_function(inside_runtime, "get_IsServerGC", FLAGS_FUNCTION_NAME);
    natives.allocated_bytes =
        find_function(inside_runtime, "GetTotalAllocatedBytesApproximate", FLAGS_FUNCTION_NAME);
    if (!natives.allocated_bytes)
        natives.allocated_bytes =
            find_function(inside_runtime, "GetTotalAllocatedBytes", FLAGS_FUNCTION_NAME);
    return natives.memory_info && natives.is_server && natives.allocated_bytes;
}

variable_setter *find_variable_setter(const void *inside_runtime) {
    return find_function(inside_runtime, "SetEnvironmentVariableW", NAME_FUNCTION);
}
