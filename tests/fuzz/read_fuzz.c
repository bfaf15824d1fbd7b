// The stage before the decoders: wrappers, UTF-16, rotation, overlap and --from.
#include "support/read_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    struct gcs_text overlapping[] = {{bytes + size / 3, size - size / 3}, {bytes, size - size / 4}};
    struct log_bound from = {size % 3, (int64_t)size * 100000};
    read_files(&(struct gcs_text){bytes, size}, 1, from);
    read_files(overlapping, GCS_COUNT_OF(overlapping), from);
    return 0;
}
