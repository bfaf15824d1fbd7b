// Stands in for a profiler of the user's: it says that it was asked for, and then declines.
#include <stdint.h>
#include <stdio.h>

int32_t DllGetClassObject(const void *class_id, const void *interface_id, void **object);

int32_t DllGetClassObject(const void *class_id, const void *interface_id, void **object) {
    (void)class_id, (void)interface_id, (void)object;
    fputs("the user's profiler was loaded\n", stderr);
    return INT32_MIN;
}
