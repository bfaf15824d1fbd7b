// What the preloaded library and a probe know of each other.
#ifndef PRELOAD_ENTRY_H
#define PRELOAD_ENTRY_H

#define EXPORTED __attribute__((visibility("default")))

// Looks a name up as the loader would, but passing over the executable.
typedef void *symbol_finder(const char *name);

// The one name that every probe exports.
#define PROBE_ENTRY_NAME "gcstats_probe_entry"
EXPORTED void gcstats_probe_entry(symbol_finder *find_in_libraries);

#endif
