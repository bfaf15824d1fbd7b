#include "system/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(struct problem *problem, const char *format, ...) {
    if (has_failed(problem))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}
