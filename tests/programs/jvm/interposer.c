// A user's own preloaded library, which finds what it wraps with RTLD_NEXT.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

FILE *fopen64(const char *restrict filename, const char *restrict modes) {
    FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
    if (strcmp(filename, "own.log") == 0)
        puts(next != fopen64 && dlsym(RTLD_DEFAULT, "fopen64") == fopen64 ? "right" : "wrong");
    return next(filename, modes);
}
