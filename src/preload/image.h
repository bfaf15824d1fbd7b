// Finding things in a loaded object that has no symbols for them: a string by its text, and a
// variable by what it holds.
#ifndef PRELOAD_IMAGE_H
#define PRELOAD_IMAGE_H

#include <stdbool.h>
#include <string.h>
#include <sys/auxv.h>

#include "preload/dynamic.h"

struct image_search {
    const void *address;
    struct dl_phdr_info found;
};

static inline int image_take_if_holder(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    struct image_search *search = data;
    if (!object_contains(object, search->address))
        return 0;
    search->found = *object;
    return 1;
}

// The object in which `address` lies. If there is none, one without segments.
static inline struct dl_phdr_info image_at(const void *address) {
    struct image_search search = {.address = address};
    dl_iterate_phdr(image_take_if_holder, &search);
    return search.found;
}

static inline struct dl_phdr_info image_of_executable(void) {
    return image_at((const void *)getauxval(AT_ENTRY));
}

static inline bool image_is_code(const void *address) {
    struct dl_phdr_info image = image_at(address);
    const ElfW(Phdr) *segment = object_contains(&image, address);
    return segment && (segment->p_flags & PF_X);
}

// Where the read-only part of the image holds `text`, or NULL. Constants follow code, and those of
// a runtime follow the program's, so a search from the end touches few pages if it succeeds. One
// that fails reads them all: rule out what can be ruled out first.
static inline const char *image_text(const struct dl_phdr_info *image, const char *text) {
    enum { STEP = 1 << 16 };
    size_t length = strlen(text);
    for (size_t i = image->dlpi_phnum; i-- > 0;) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & (PF_R | PF_W)) != PF_R)
            continue;
        const char *bytes = object_address(image, segment->p_vaddr);
        for (size_t step = segment->p_filesz / STEP + 1; step-- > 0;) {
            size_t rest = segment->p_filesz - step * STEP;
            const char *found = memmem(bytes + step * STEP,
                                       rest < STEP + length ? rest : STEP + length, text, length);
            if (found)
                return found;
        }
    }
    return NULL;
}

// The last word-aligned place, among the image's variables that have no initial value, of which
// `matches` is true, or NULL. It may read `size` bytes from there.
static inline void *image_variable(const struct dl_phdr_info *image, size_t size,
                                   bool (*matches)(const void *place)) {
    for (size_t i = image->dlpi_phnum; i-- > 0;) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W) ||
            segment->p_memsz < segment->p_filesz + size)
            continue;
        ElfW(Addr) start = image->dlpi_addr + segment->p_vaddr;
        for (ElfW(Addr) place = (start + segment->p_memsz - size) & -sizeof(void *);
             place >= start + segment->p_filesz; place -= sizeof(void *))
            if (matches((const void *)place))
                return (void *)place;
    }
    return NULL;
}

#endif
