#include "system/executable.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static struct gcs_text part_of(struct gcs_text whole, uint64_t offset, uint64_t length) {
    if (offset > whole.length || length > whole.length - offset || length == 0)
        return GCS_TEXT("");
    return (struct gcs_text){whole.bytes + offset, length};
}

// Copies, because nothing in the file need be aligned.
static bool read_entry(struct gcs_text file, uint64_t table, size_t index, void *entry,
                       size_t size) {
    struct gcs_text part =
        table <= file.length ? part_of(file, table + index * size, size) : GCS_TEXT("");
    memset(entry, 0, size);
    memcpy(entry, part.bytes, part.length);
    return part.length == size;
}

static bool read_header(const struct executable *executable, Elf64_Ehdr *header) {
    return read_entry(executable->file, 0, 0, header, sizeof *header) && executable->is_native;
}

bool executable_segment(const struct executable *executable, size_t index, Elf64_Phdr *segment) {
    Elf64_Ehdr header;
    return read_header(executable, &header) && index < header.e_phnum &&
           read_entry(executable->file, header.e_phoff, index, segment, sizeof *segment);
}

void executable_parse(struct executable *executable, struct gcs_text file) {
    const int native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB;
    *executable = (struct executable){.file = file, .interpreter = GCS_TEXT("")};
    executable->is_elf = file.length >= EI_NIDENT && memcmp(file.bytes, ELFMAG, SELFMAG) == 0;
    executable->is_native = executable->is_elf && file.bytes[EI_CLASS] == ELFCLASS64 &&
                            file.bytes[EI_DATA] == native_order;
    Elf64_Phdr segment;
    for (size_t i = 0; executable_segment(executable, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            executable->interpreter = part_of(file, segment.p_offset, segment.p_filesz);
    executable->is_static = executable->is_native && executable->interpreter.length == 0;
}

bool executable_open(struct executable *executable, const char *path) {
    executable_parse(executable, GCS_TEXT(""));
    // The type is checked first, because merely opening a device or a FIFO can do something.
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    void *bytes = fstat(file, &status) == 0
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    executable_parse(executable, (struct gcs_text){bytes, (size_t)status.st_size});
    executable->status = status;
    return true;
}

void executable_close(struct executable *executable) {
    if (executable->file.length > 0)
        munmap((void *)executable->file.bytes, executable->file.length);
    executable_parse(executable, GCS_TEXT(""));
}

bool executable_section_header(const struct executable *executable, const char *name,
                               Elf64_Shdr *section) {
    struct gcs_text file = executable->file;
    Elf64_Ehdr header;
    if (!read_header(executable, &header) ||
        !read_entry(file, header.e_shoff, header.e_shstrndx, section, sizeof *section))
        return false;
    struct gcs_text names = part_of(file, section->sh_offset, section->sh_size);
    struct gcs_text wanted = {name, strlen(name) + 1};
    for (size_t i = 0;
         i < header.e_shnum && read_entry(file, header.e_shoff, i, section, sizeof *section); i++)
        if (gcs_text_equal(part_of(names, section->sh_name, wanted.length), wanted))
            return true;
    return false;
}

struct gcs_text executable_section(const struct executable *executable, const char *name) {
    Elf64_Shdr section;
    if (!executable_section_header(executable, name, &section) || section.sh_type == SHT_NOBITS)
        return GCS_TEXT("");
    return part_of(executable->file, section.sh_offset, section.sh_size);
}

uint64_t executable_entry(const struct executable *executable) {
    Elf64_Ehdr header;
    return read_header(executable, &header) ? header.e_entry : 0;
}

struct gcs_text executable_constants(const struct executable *executable) {
    struct gcs_text constants = executable_section(executable, ".rodata");
    return constants.length > 0 || !executable->is_native ? constants : executable->file;
}

bool executable_has_text(const struct executable *executable, const char *text) {
    struct gcs_text constants = executable_constants(executable);
    return memmem(constants.bytes, constants.length, text, strlen(text)) != NULL;
}

bool executable_has_name(const struct executable *executable, const char *name) {
    // A name may be stored as the tail of a longer one, so only its end can be checked.
    struct gcs_text names = executable_section(executable, ".dynstr");
    return memmem(names.bytes, names.length, name, strlen(name) + 1) != NULL;
}

bool is_program(const char *path) {
    struct executable executable;
    executable_open(&executable, path);
    bool found =
        executable.is_elf || gcs_text_equal(part_of(executable.file, 0, 2), GCS_TEXT("#!"));
    executable_close(&executable);
    return found;
}
