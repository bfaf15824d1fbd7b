#include "system/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *must_have(void *pointer) {
    if (!pointer) {
        fputs("gcstats: out of memory\n", stderr);
        fflush(NULL);
        _Exit(125);
    }
    return pointer;
}

void *allocate(size_t count, size_t size) { return must_have(calloc(count ? count : 1, size)); }

void *make_room(void *array, size_t *capacity, size_t length, size_t size) {
    if (length < *capacity)
        return array;
    *capacity = 2 * length + 8;
    return must_have(reallocarray(array, *capacity, size));
}

char *format_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}
