// The little of the JNI and JVMTI specifications that the probe uses.
#ifndef RUNTIMES_JVM_JNI_H
#define RUNTIMES_JVM_JNI_H

#include <stdint.h>

// A JavaVM, a JNIEnv and a jvmtiEnv each point to a table of functions, which take it back.
struct java_interface {
    void *const *functions;
};

#define JAVA_CALL(result, interface, slot, parameters, ...)                                        \
    ((result(*) parameters)(interface)->functions[slot])(interface, __VA_ARGS__)

enum { JNI_OK = 0, JNI_VERSION_9 = 0x00090000, JVMTI_VERSION_1_1 = 0x30010100 };

enum java_vm_slot { VM_GET_ENV = 6 };

// The specification numbers these from 1.
enum jvmti_slot {
    JVMTI_SET_EVENT_NOTIFICATION_MODE = 2 - 1,
    JVMTI_SET_EVENT_CALLBACKS = 122 - 1,
    JVMTI_ADD_CAPABILITIES = 142 - 1,
};

enum jvmti_event {
    JVMTI_FIRST_EVENT = 50,
    JVMTI_VM_DEATH = 51,
    JVMTI_GC_START = 81,
    JVMTI_GC_FINISH = 82,
};

struct jvmti_capabilities {
    unsigned : 31;
    unsigned can_generate_garbage_collection_events : 1;
    unsigned others[3];
};

struct java_option {
    const char *text;
    void *extra;
};

struct java_arguments {
    int32_t version;
    int32_t option_count;
    struct java_option *options;
    uint8_t ignore_unrecognised;
};

#endif
