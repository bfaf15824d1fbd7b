#include "runtimes/ocaml/ring_size.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "runtimes/ocaml/events_file.h"

enum {
    DEFAULT_DOMAINS = 128,
    USER_NAMES_BYTES = 1 << 20,
    // The words in a ring, as powers of two. A very small ring can hang its writer.
    SMALLEST_RING = 11,
    LARGEST_RING = 20,
    // The file is sparse, but the whole of it counts against a limit on address space.
    ADDRESS_SPACE_SHARE = 32,
};

static uint64_t file_bytes(uint64_t domains, unsigned ring) {
    return sizeof(struct ocaml_file_header) + USER_NAMES_BYTES +
           domains * (sizeof(struct ocaml_ring_bounds) + ((uint64_t)OCAML_WORD << ring));
}

uint64_t ocaml_file_size_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

uint64_t ocaml_room_in(const char *folder) {
    struct statvfs system;
    if (access(folder, W_OK | X_OK) != 0 || statvfs(folder, &system) != 0)
        return 0;
    // A write to a ring in a full file system would be a fatal SIGBUS.
    uint64_t room = (uint64_t)system.f_bavail * system.f_frsize / 2;
    return room >= file_bytes(DEFAULT_DOMAINS, SMALLEST_RING) ? room : 0;
}

bool ocaml_user_has_set(const char *variable) {
    const char *folder = getenv(OCAML_FOLDER_VARIABLE);
    return getenv(variable) && !(folder && strstr(folder, OCAML_PRIVATE_MARK));
}

// The last value that the parameters give for `key`, such as "d=", or else `value`.
static uint64_t setting_in(const char *parameters, const char *key, uint64_t value) {
    for (const char *at = parameters; at; at = strchr(at, ',')) {
        at += *at == ',';
        if (strncmp(at, key, 2) != 0)
            continue;
        char *unit;
        value = (uint32_t)strtoul(at + 2, &unit, strncmp(at + 2, "0x", 2) ? 10 : 16);
        value <<= *unit == 'k' ? 10 : 0;
    }
    return value;
}

// The most domains that any version could take from these parameters: before 5.3, d= is ignored.
static uint64_t domains_in(const char *parameters) {
    uint64_t domains = setting_in(parameters, "d=", DEFAULT_DOMAINS);
    domains = domains > DEFAULT_DOMAINS ? domains : DEFAULT_DOMAINS;
    return domains < OCAML_DOMAINS_MAX ? domains : OCAML_DOMAINS_MAX;
}

static const char *why_too_large(uint64_t bytes, uint64_t room) {
    if (bytes > ocaml_file_size_limit())
        return "its limit on file size (ulimit -f) leaves no room for OCaml's event rings";
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || bytes > space.rlim_cur / ADDRESS_SPACE_SHARE)
        return "its limit on address space (ulimit -v) leaves no room for OCaml's event rings";
    // The runtime keeps the size in an int.
    return bytes > room || bytes > INT32_MAX ? "there is no room for OCaml's event rings" : NULL;
}

const char *ocaml_choose_ring_size(struct ocaml_ring_size *size, uint64_t room) {
    const char *own = getenv("OCAMLRUNPARAM");
    own = own ? own : getenv("CAMLRUNPARAM");
    own = own ? own : "";
    size->users_setting = setting_in(own, "e=", OCAML_DEFAULT_RING_SETTING);
    const char *refusal = NULL;
    for (unsigned ring = LARGEST_RING; ring >= SMALLEST_RING; ring--) {
        size->setting = ring;
        size->file_bytes = file_bytes(domains_in(own), ring);
        refusal = why_too_large(size->file_bytes, room);
        if (refusal)
            continue;
        // The last setting wins. Older runtimes skip one that follows an empty one.
        const char *comma = *own && own[strlen(own) - 1] != ',' ? "," : "";
        return asprintf(&size->parameters, "%s%se=%u", own, comma, ring) < 0
                   ? "it had no memory to spare"
                   : NULL;
    }
    return refusal;
}
