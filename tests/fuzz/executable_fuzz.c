// Any bytes as a program file, through each runtime's test of whether it is theirs.
#include <stdlib.h>

#include "runtimes/table.h"
#include "system/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // The magic number is given, so that the time goes on what follows it.
    static const char start[] = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB};
    char *file = allocate(sizeof start + size, 1);
    memcpy(file, start, sizeof start);
    memcpy(file + sizeof start, data, size);
    struct executable executable;
    executable_parse(&executable, (struct gcs_text){file, sizeof start + size});
    runtime_of(&(struct target){.executable = &executable, .attachment = -1}, true);
    free(file);
    return 0;
}
