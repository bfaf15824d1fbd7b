// mlockall would fill every hole in the sparse rings, which is a gigabyte. So the program's own
// mappings are locked as it asks, and the rings are left out.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "runtimes/ocaml/probe.h"

static int (*real_mlockall)(int flags);

static void fill_mappings(FILE *maps, const void *rings) {
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, maps) > 0;) {
        char *dash;
        uintptr_t start = strtoul(line, &dash, 16), end = strtoul(dash + 1, NULL, 16);
        if ((void *)start == rings)
            munlock(rings, end - start);
        else
            mlock((void *)start, end - start); // like mlockall, it passes over those that fail
    }
    free(line);
}

static int lock_all_but_rings(int flags) {
    const void *rings = our_rings();
    if (!rings || !(flags & MCL_CURRENT) || (flags & MCL_ONFAULT))
        return real_mlockall(flags);
    if (real_mlockall(flags | MCL_ONFAULT) != 0)
        return -1;
    int error = errno;
    if (flags & MCL_FUTURE)
        real_mlockall(MCL_FUTURE); // which leaves the present mappings as they are
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return real_mlockall(flags);
    fill_mappings(maps, rings);
    fclose(maps);
    errno = error;
    return 0;
}

void keep_rings_unlocked(void) {
    hook_import(IN_EVERY_OBJECT, "mlockall", (void *)lock_all_but_rings, &real_mlockall);
}
