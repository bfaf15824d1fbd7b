#include "output/output.h"

extern const struct output_format json_format;

const struct output_format *const output_formats[] = {
    &json_format,
    NULL,
};
