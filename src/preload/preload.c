// The library that is loaded into every descendant of the command. It looks for a runtime and, only
// if there is one, loads that runtime's probe.
//
// It is linked against nothing and every import is weak, so that it loads under any libc, and costs
// a process without a collector next to nothing.
#include <dlfcn.h>
#include <errno.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "preload/dynamic.h"
#include "preload/entry.h"

#pragma weak __errno_location
#pragma weak dl_iterate_phdr
#pragma weak dladdr
#pragma weak dlerror
#pragma weak dlopen
#pragma weak dlsym

// A runtime's trigger.h has one or more of these lines, and its probe is loaded if any holds:
//   TRIGGER_SYMBOL(probe, symbol)         some loaded object exports the symbol
//   TRIGGER_IMPORTS(probe, "one two ...") the executable imports all of these
//   TRIGGER_LIBRARY(probe, "libname.so")  the program loads a library of that name later
#define TRIGGER_SYMBOL(probe, symbol) extern const char(symbol)[] __attribute__((weak));
#define TRIGGER_IMPORTS(probe, names)
#define TRIGGER_LIBRARY(probe, name)
#include "trigger_list.h"
#undef TRIGGER_SYMBOL
#undef TRIGGER_IMPORTS

// Without this, a program that links ASan as a shared library refuses to start behind ours.
// NOLINTBEGIN(bugprone-reserved-identifier): the name is ASan's.
EXPORTED const char *__asan_default_options(void);
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }
// NOLINTEND(bugprone-reserved-identifier)

struct imports {
    const ElfW(Sym) * symbols;
    const char *names;
    size_t count;
};

static int find_executable_imports(struct dl_phdr_info *object, size_t size, void *result) {
    (void)size;
    struct imports *imports = result;
    imports->symbols = dynamic_table(object, DT_SYMTAB);
    imports->names = dynamic_table(object, DT_STRTAB);
    // The second word of a GNU table counts the symbols that it leaves out, which are the imports.
    // In the older kind it counts them all.
    const uint32_t *hash = dynamic_table(object, DT_GNU_HASH);
    if (!hash)
        hash = dynamic_table(object, DT_HASH);
    imports->count = hash && imports->symbols && imports->names ? hash[1] : 0;
    return 1; // the executable comes first
}

// The end of the word at `wanted` if the executable imports it, or else NULL.
static const char *match_import(const struct imports *imports, const char *wanted) {
    for (size_t i = 1; i < imports->count; i++) {
        const char *name = imports->names + imports->symbols[i].st_name;
        const char *at = wanted;
        for (; *name && *name == *at; name++)
            at++;
        if (!*name && (!*at || *at == ' ') && imports->symbols[i].st_shndx == SHN_UNDEF)
            return at;
    }
    return NULL;
}

__attribute__((unused)) static bool imports_all(const struct imports *imports, const char *names) {
    while ((names = match_import(imports, names)) != NULL)
        if (!*names++)
            return true;
    return false;
}

static void *find_in_libraries(const char *name) {
    // RTLD_NEXT goes by the caller's address, so this must not become a tail call.
    void *volatile found = dlsym(RTLD_NEXT, name);
    return found;
}

// Probes lie in a folder beside this library.
static bool probe_path(char path[PATH_MAX], const char *file) {
    Dl_info self;
    if (!dladdr((void *)probe_path, &self) || !self.dli_fname)
        return false;
    size_t length = 0;
    for (size_t i = 0; self.dli_fname[i] && i < PATH_MAX; i++) {
        path[i] = self.dli_fname[i];
        if (path[i] == '/')
            length = i + 1;
    }
    for (; length < PATH_MAX; length++, file++) {
        path[length] = *file;
        if (!*file)
            return true;
    }
    return false;
}

static void load_probe(const char *file) {
    int error = errno;
    char path[PATH_MAX];
    void *probe = probe_path(path, file) ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    void (*entry)(symbol_finder *) = probe ? dlsym(probe, PROBE_ENTRY_NAME) : NULL;
    if (entry)
        entry(find_in_libraries);
    dlerror(); // a failure of ours is not for the program to find
    errno = error;
}

static bool has_started;

__attribute__((constructor)) static void look_for_runtimes(void) {
    if (!__errno_location || !dl_iterate_phdr || !dladdr || !dlerror || !dlopen || !dlsym)
        return;
    struct imports imports = {0};
    dl_iterate_phdr(find_executable_imports, &imports);
#define TRIGGER_SYMBOL(probe, symbol)                                                              \
    if (symbol)                                                                                    \
        load_probe("probes/" #probe ".so");
#define TRIGGER_IMPORTS(probe, names)                                                              \
    if (imports_all(&imports, names))                                                              \
        load_probe("probes/" #probe ".so");
#include "trigger_list.h"
#undef TRIGGER_SYMBOL
#undef TRIGGER_IMPORTS
#undef TRIGGER_LIBRARY
    has_started = true;
}

struct caller {
    const void *address;
    const char *path;
};

static int find_caller(struct dl_phdr_info *object, size_t size, void *result) {
    (void)size;
    struct caller *caller = result;
    caller->path = object->dlpi_name;
    return object_contains(object, caller->address) != NULL;
}

__attribute__((unused)) static bool is_named(const char *path, const char *name) {
    const char *file = path;
    for (; *path; path++)
        if (*path == '/')
            file = path + 1;
    for (; *name && *name == *file; name++)
        file++;
    return *name == *file;
}

// Every library calls this as it is loaded, if anything defines it. Only a program built for gprof
// does, and its definition comes first. So a late load is seen without stepping in front of dlopen.
// NOLINTBEGIN(bugprone-reserved-identifier): the name is the toolchain's.
EXPORTED void __gmon_start__(void);
void __gmon_start__(void) {
    struct caller library = {__builtin_return_address(0), ""};
    if (!has_started || !dl_iterate_phdr(find_caller, &library))
        return;
#define TRIGGER_SYMBOL(probe, symbol)
#define TRIGGER_IMPORTS(probe, names)
#define TRIGGER_LIBRARY(probe, name)                                                               \
    if (is_named(library.path, name))                                                              \
        load_probe("probes/" #probe ".so");
#include "trigger_list.h"
}
// NOLINTEND(bugprone-reserved-identifier)
