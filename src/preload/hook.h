// Finding a runtime's functions, and stepping in front of the ones that it imports.
#ifndef PRELOAD_HOOK_H
#define PRELOAD_HOOK_H

#include <stdbool.h>
#include <stddef.h>

#include "preload/entry.h"

struct wanted_symbol {
    const char *name;
    void *pointer; // the address of the variable to fill
};

// Fills each pointer, with NULL where there is no such symbol. Returns whether all were found.
bool find_symbols(const struct wanted_symbol *wanted, size_t count);

// The same in the library of that name, even one loaded with RTLD_LOCAL; if it is not loaded, in
// all.
bool find_symbols_in(const char *library, const struct wanted_symbol *wanted, size_t count);

// For hook_import: the executable alone, or everything that is loaded now.
#define IN_EXECUTABLE ""
#define IN_EVERY_OBJECT NULL

// For hook_import: the loaded object in which a function lies, be it the executable or a library.
const char *object_holding(const void *function);

// Points the imports of `name` at `replacement`, in the objects whose path contains `object`.
// Before it does, it stores what they called in `*original`, a function pointer. No name is
// exported, so nothing else in the process is affected. False if there was no such import.
bool hook_import(const char *object, const char *name, void *replacement, void *original);

// Makes each later look-up of an exported function give `replacement`. False if it cannot.
bool hook_export(const void *function, void *replacement);

// Called once, as the probe is loaded.
void hook_setup(symbol_finder *find_in_libraries);

#endif
