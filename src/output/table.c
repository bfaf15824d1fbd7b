#include "output/output.h"

extern const struct output_format json_format;
extern const struct output_format html_format;
extern const struct output_format csv_format;
extern const struct output_format trace_format;
extern const struct output_format prometheus_format;
extern const struct output_format record_format;

const struct output_format *const output_formats[] = {
    &json_format,       &html_format,   &csv_format, &trace_format,
    &prometheus_format, &record_format, NULL,
};
