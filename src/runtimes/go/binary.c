#include "runtimes/go/binary.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static struct go_range range_of(const struct executable *executable, const char *name) {
    Elf64_Shdr section;
    return executable_section_header(executable, name, &section)
               ? (struct go_range){section.sh_addr, section.sh_size}
               : (struct go_range){0, 0};
}

// Only Go's linker makes this section, and stripping leaves it.
bool go_binary_recognise(const struct executable *executable) {
    return range_of(executable, ".noptrbss").size > 0;
}

// Takes "go1.26.3", and also "devel go1.27-1a2b3c Mon Jan 4" or "go1.22.1 X:boringcrypto".
static bool take_version(struct go_binary *binary, struct gcs_text text) {
    const char *start = memmem(text.bytes, text.length, "go1.", 4);
    if (!start)
        return false;
    start += strlen("go");
    int length = 0;
    while (start + length < text.bytes + text.length && isgraph((unsigned char)start[length]))
        length++;
    snprintf(binary->version, sizeof binary->version, "%.*s", length, start);
    long release = strtol(binary->version + strlen("1."), NULL, 10);
    binary->release = release > 0 && release < 1000 ? (int)release : 0;
    return true;
}

// Since Go 1.18 the version follows the header of the build information, after its length.
static struct gcs_text version_in_build_information(const struct executable *executable) {
    enum { FLAGS = 15, HAS_STRINGS = 2, HEADER_SIZE = 32 };
    struct gcs_text information = executable_section(executable, ".go.buildinfo");
    if (information.length <= HEADER_SIZE || !(information.bytes[FLAGS] & HAS_STRINGS))
        return GCS_TEXT("");
    size_t length = (unsigned char)information.bytes[HEADER_SIZE];
    size_t room = information.length - HEADER_SIZE - 1;
    return (struct gcs_text){information.bytes + HEADER_SIZE + 1, length < room ? length : room};
}

// Before that it is only a string variable. A program may have others like it, such as a table of
// language versions, so one with a patch number is preferred.
static struct gcs_text version_in_variables(const struct executable *executable) {
    struct gcs_text variables = executable_section(executable, ".data");
    struct gcs_text constants = executable_section(executable, ".rodata");
    uint64_t constants_address = range_of(executable, ".rodata").address;
    struct gcs_text found = GCS_TEXT("");
    struct go_range string;
    for (size_t at = 0; at + sizeof string <= variables.length; at += sizeof(uint64_t)) {
        memcpy(&string, variables.bytes + at, sizeof string);
        uint64_t offset = string.address - constants_address;
        if (string.size >= strlen("go1.5") && string.size <= strlen("go1.17beta1") &&
            string.size > found.length && offset < constants.length &&
            string.size <= constants.length - offset &&
            memcmp(constants.bytes + offset, "go1.", 4) == 0)
            found = (struct gcs_text){constants.bytes + offset, string.size};
    }
    return found;
}

struct go_binary go_binary_describe(const struct executable *executable) {
    struct go_binary binary = {.entry = executable_entry(executable),
                               .with_pointers = range_of(executable, ".bss"),
                               .without_pointers = range_of(executable, ".noptrbss")};
    if (!take_version(&binary, version_in_build_information(executable)))
        take_version(&binary, version_in_variables(executable));
    return binary;
}
