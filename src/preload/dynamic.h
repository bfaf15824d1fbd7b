// The dynamic section of a loaded object. This needs no libc.
#ifndef PRELOAD_DYNAMIC_H
#define PRELOAD_DYNAMIC_H

#include <link.h>
#include <stddef.h>

static inline const ElfW(Phdr) * object_segment(const struct dl_phdr_info *object, unsigned type) {
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type)
            return &object->dlpi_phdr[i];
    return NULL;
}

// The loaded segment that holds `address`, or NULL.
static inline const ElfW(Phdr) *
    object_contains(const struct dl_phdr_info *object, const void *address) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (ElfW(Addr))address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return segment;
    }
    return NULL;
}

static inline void *object_address(const struct dl_phdr_info *object, ElfW(Addr) offset) {
    return (void *)(object->dlpi_addr + offset);
}

// 0 if the object has no such entry.
static inline ElfW(Addr) dynamic_value(const struct dl_phdr_info *object, long tag) {
    const ElfW(Phdr) *segment = object_segment(object, PT_DYNAMIC);
    if (!segment)
        return 0;
    for (const ElfW(Dyn) *entry = object_address(object, segment->p_vaddr); entry->d_tag != DT_NULL;
         entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_ptr;
    return 0;
}

// glibc relocates these entries in place, where it can. musl leaves them as offsets.
static inline const void *dynamic_table(const struct dl_phdr_info *object, long tag) {
    ElfW(Addr) value = dynamic_value(object, tag);
    return value && value < object->dlpi_addr ? object_address(object, value) : (void *)value;
}

#endif
