// Questions about an ELF file, answered safely whatever is in it.
#ifndef SYSTEM_EXECUTABLE_H
#define SYSTEM_EXECUTABLE_H

#include <elf.h>
#include <sys/stat.h>

#include "core/text.h"

struct executable {
    struct gcs_text file;
    struct stat status;
    bool is_elf;
    bool is_native; // 64-bit, in this machine's byte order; the rest is known only if so
    bool is_static;
    struct gcs_text interpreter;
};

// Maps the file. False, with an executable that has nothing in it, if it cannot be read.
bool executable_open(struct executable *executable, const char *path);
void executable_close(struct executable *executable);

// Whether the file starts as an ELF file or a script does. Some file systems mark every file
// executable, so it is the content that tells.
bool is_program(const char *path);

// Fills in an executable from bytes already in memory. It needs no closing.
void executable_parse(struct executable *executable, struct gcs_text file);

// False past the last segment.
bool executable_segment(const struct executable *executable, size_t index, Elf64_Phdr *segment);

// Where its code starts, before the load address is added; 0 if that is not known.
uint64_t executable_entry(const struct executable *executable);

// False if there is no such section.
bool executable_section_header(const struct executable *executable, const char *name,
                               Elf64_Shdr *section);

// The section's bytes; empty if there is none.
struct gcs_text executable_section(const struct executable *executable, const char *name);

// Where its constants are: .rodata, or the whole file if its sections have been stripped away.
struct gcs_text executable_constants(const struct executable *executable);

// Whether its constants hold `text`.
bool executable_has_text(const struct executable *executable, const char *text);

// Whether it imports or exports a symbol, or needs a library, of exactly that name.
bool executable_has_name(const struct executable *executable, const char *name);

#endif
