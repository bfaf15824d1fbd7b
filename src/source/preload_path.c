#include "source/preload_path.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "system/memory.h"

// The loader splits LD_PRELOAD at the first two and expands the third, and there is no escape.
#define UNSPEAKABLE " :$"

static bool holds(const char *folder, const char *file) {
    char *path = format_text("%s/%s", folder, file);
    bool found = access(path, R_OK) == 0;
    free(path);
    return found;
}

static char *find_folder(struct problem *problem) {
    // In the build folder, and installed.
    static const char *const places[] = {GCSTATS_PRIVATE_LIBDIR, "../" GCSTATS_PRIVATE_LIBDIR};
    char own[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", own, sizeof own - 1);
    if (length <= 0) {
        fail(problem, "cannot find its own file; is /proc mounted? (%s)", strerror(errno));
        return NULL;
    }
    own[length] = '\0';
    *strrchr(own, '/') = '\0';
    for (size_t i = 0; i < GCS_COUNT_OF(places); i++) {
        char *folder = format_text("%s/%s", own, places[i]);
        if (holds(folder, PRELOAD_STEM ".so"))
            return folder;
        free(folder);
    }
    fail(problem, "cannot find " PRELOAD_STEM ".so in %s/%s", own, places[1]);
    return NULL;
}

// The link is named after its target, and stays: a daemon may need it when gcstats has gone.
static char *link_under(const char *variable, const char *below, const char *folder) {
    const char *base = getenv(variable);
    if (!base || base[0] != '/' || strpbrk(base, UNSPEAKABLE))
        return NULL;
    uint64_t hash = 0;
    for (const char *at = folder; *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(0x100000001b3);
    char *link = format_text("%s%s", base, below);
    mkdir(link, 0700);
    free(link);
    link = format_text("%s%s/gcstats-%016" PRIx64, base, below, hash);
    char target[PATH_MAX] = "";
    if (symlink(folder, link) == 0 ||
        (readlink(link, target, sizeof target - 1) > 0 && strcmp(target, folder) == 0))
        return link;
    free(link);
    return NULL;
}

static char *speakable_name(const char *folder, struct problem *problem) {
    if (!strpbrk(folder, UNSPEAKABLE))
        return must_have(strdup(folder));
    char *link = link_under("XDG_RUNTIME_DIR", "", folder);
    link = link ? link : link_under("XDG_CACHE_HOME", "", folder);
    link = link ? link : link_under("HOME", "/.cache", folder);
    if (!link)
        fail(problem,
             "LD_PRELOAD cannot name %s, which has a space, a colon or a $; move gcstats, or set "
             "XDG_CACHE_HOME to a folder without one",
             folder);
    return link;
}

char *preload_path(struct problem *problem) {
    char *folder = find_folder(problem);
    char *name = folder ? speakable_name(folder, problem) : NULL;
    char *path = NULL;
    if (name) {
        // cmake/preload.cmake says what this is for.
        bool by_platform =
            access("/lib/ld-linux.so.2", F_OK) == 0 && holds(folder, PRELOAD_STEM "-i686.so");
        path = format_text("%s/" PRELOAD_STEM "%s.so", name, by_platform ? "-${PLATFORM}" : "");
    }
    free(name);
    free(folder);
    return path;
}
