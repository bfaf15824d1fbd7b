// The search for a program's built-in options. The input is the rest of a file that is loaded whole
// at address 0, and that starts by pointing at the first word of a block.
#include <stdlib.h>

#include "runtimes/mlton/options.h"
#include "system/memory.h"

struct file_start {
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    char first_word[8];
    uint64_t first_pointer;
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t length = sizeof(struct file_start) + size;
    struct file_start start = {
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
                   .e_phoff = offsetof(struct file_start, segment),
                   .e_phentsize = sizeof(Elf64_Phdr),
                   .e_phnum = 1},
        .segment = {.p_type = PT_LOAD, .p_filesz = 2 * length},
        .first_word = "@MLton",
        .first_pointer = offsetof(struct file_start, first_word),
    };
    char *file = memcpy(allocate(length, 1), &start, sizeof start);
    memcpy(file + sizeof start, data, size);
    struct executable executable;
    executable_parse(&executable, (struct gcs_text){file, length});
    struct mlton_options options = {0};
    if (mlton_read_built_in_options(&options, &executable) && options.summary_file &&
        strlen(options.summary_file) >= length)
        abort();
    free(file);
    return 0;
}
