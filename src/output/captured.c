#include "output/captured.h"

#include <stdio.h>

#include "core/text.h"

void print_captured_output(const char *output) {
    while (*output) {
        size_t length = strcspn(output, "\n\t");
        char safe[1024];
        fputs(gcs_printable(safe, sizeof safe, (struct gcs_text){output, length}), stderr);
        fputc(output[length] ? output[length] : '\n', stderr);
        output += length + (output[length] != '\0');
    }
}
