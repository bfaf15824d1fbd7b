// Starts a VM, runs Churn with its own arguments, and exits without ending it. It is linked to
// libjvm, unless LIBRARY is the path from which to load that.
#include <dlfcn.h>
#include <stdlib.h>

#include "runtimes/jvm/jni.h"

enum {
    JNI_VERSION_8 = 0x00010008,
    FIND_CLASS = 6,
    GET_STATIC_METHOD_ID = 113,
    CALL_STATIC_VOID_METHOD = 141,
    NEW_STRING_UTF = 167,
};

int32_t JNI_CreateJavaVM(struct java_interface **vm, struct java_interface **jni,
                         struct java_arguments *arguments);

int main(int count, char **steps) {
    struct java_option options[] = {{"-Djava.class.path=classes", NULL}, {"-Xmx32m", NULL}};
    struct java_arguments arguments = {JNI_VERSION_8, 2, options, 0};
    struct java_interface *vm, *jni;
#ifdef LIBRARY
    __typeof__(JNI_CreateJavaVM) *create =
        dlsym(dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL), "JNI_CreateJavaVM");
#else
    __typeof__(JNI_CreateJavaVM) *create = JNI_CreateJavaVM;
#endif
    if (create(&vm, &jni, &arguments) != JNI_OK)
        return EXIT_FAILURE;
    void *churn = JAVA_CALL(void *, jni, FIND_CLASS, (void *, const char *), "Churn");
    void *take =
        JAVA_CALL(void *, jni, GET_STATIC_METHOD_ID, (void *, void *, const char *, const char *),
                  churn, "take", "(Ljava/lang/String;)V");
    for (int i = 1; i < count; i++)
        JAVA_CALL(void, jni, CALL_STATIC_VOID_METHOD, (void *, void *, void *, ...), churn, take,
                  JAVA_CALL(void *, jni, NEW_STRING_UTF, (void *, const char *), steps[i]));
    return EXIT_SUCCESS;
}
