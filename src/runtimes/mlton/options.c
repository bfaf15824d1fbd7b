#include "runtimes/mlton/options.h"

#define BLOCK_START "@MLton"
#define BLOCK_END "--"

static void take_option(struct mlton_options *options, const char *word) {
    if (options->awaits_file)
        options->summary_file = word;
    options->awaits_file = strcmp(word, "gc-summary-file") == 0;
    options->summary |= strcmp(word, "gc-summary") == 0;
    options->stop |= strcmp(word, "stop") == 0;
}

// The string that is loaded at `address`, or NULL.
static const char *string_at(const struct executable *executable, uint64_t address) {
    struct gcs_text file = executable->file;
    Elf64_Phdr segment;
    for (size_t i = 0; executable_segment(executable, i, &segment); i++) {
        uint64_t offset = segment.p_offset + (address - segment.p_vaddr);
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz &&
            offset < file.length && memchr(file.bytes + offset, '\0', file.length - offset))
            return file.bytes + offset;
    }
    return NULL;
}

static uint64_t address_of(const struct executable *executable, const char *bytes) {
    uint64_t offset = (uint64_t)(bytes - executable->file.bytes);
    Elf64_Phdr segment;
    for (size_t i = 0; executable_segment(executable, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return segment.p_vaddr + (offset - segment.p_offset);
    return 0;
}

// Reads addresses of words, `stride` bytes apart, as far as the end of the block.
static bool read_list(struct mlton_options *options, const struct executable *executable,
                      const char *list, size_t stride) {
    enum { WORDS_MAX = 256 };
    size_t room = executable->file.length - (size_t)(list - executable->file.bytes);
    *options = (struct mlton_options){0};
    for (size_t at = 0; at < WORDS_MAX * stride && at + sizeof(uint64_t) <= room; at += stride) {
        uint64_t address = 0;
        memcpy(&address, list + at, sizeof address);
        const char *word = address ? string_at(executable, address) : NULL;
        if (!word || strcmp(word, BLOCK_END) == 0)
            return word != NULL;
        take_option(options, word);
    }
    return false;
}

static const char *find_from(struct gcs_text text, const char *from, const void *wanted,
                             size_t size) {
    return from ? memmem(from, text.length - (size_t)(from - text.bytes), wanted, size) : NULL;
}

// They are an array of strings. A position-independent file has its pointers in relocations.
bool mlton_read_built_in_options(struct mlton_options *options,
                                 const struct executable *executable) {
    enum { TRIES_MAX = 8 };
    struct gcs_text constants = executable_constants(executable), file = executable->file;
    struct gcs_text relocations = executable_section(executable, ".rela.dyn");
    const char *word = find_from(constants, constants.bytes, BLOCK_START, sizeof BLOCK_START);
    for (int words = 0; word && words < TRIES_MAX; words++) {
        uint64_t address = address_of(executable, word);
        const char *list = find_from(file, file.bytes, &address, sizeof address);
        for (int lists = 0; list && lists < TRIES_MAX; lists++) {
            bool is_relocation =
                (uintptr_t)list - (uintptr_t)relocations.bytes < relocations.length;
            if (read_list(options, executable, list,
                          is_relocation ? sizeof(Elf64_Rela) : sizeof address))
                return true;
            list = find_from(file, list + 1, &address, sizeof address);
        }
        word = find_from(constants, word + 1, BLOCK_START, sizeof BLOCK_START);
    }
    return false;
}

void mlton_read_arguments(struct mlton_options *options, char *const *argv) {
    bool in_block = false;
    for (argv++; *argv && (in_block || (!options->stop && strcmp(*argv, BLOCK_START) == 0));
         argv++) {
        in_block = strcmp(*argv, BLOCK_END) != 0;
        take_option(options, *argv);
    }
}
