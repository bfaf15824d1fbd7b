// Stands in for a VM that is not HotSpot, as a library, and for the program that starts it.
#include <stdio.h>

int JNI_CreateJavaVM(void **vm, void **jni, const int *arguments);

#ifdef LIBRARY
int JNI_CreateJavaVM(void **vm, void **jni, const int *arguments) {
    *vm = *jni = NULL;
    printf("%d options\n", arguments[1]);
    return 0;
}
#else
int main(void) {
    void *vm, *jni;
    return JNI_CreateJavaVM(&vm, &jni, (const int[6]){0});
}
#endif
