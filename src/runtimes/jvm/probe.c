// Every program starts HotSpot through JNI_CreateJavaVM. The probe steps in front of that call.
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "preload/probe.h"
#include "runtimes/jvm/probe_jdk8.h"
#include "runtimes/jvm/probe_lines.h"
#include "runtimes/jvm/probe_reading.h"
#include "runtimes/jvm/probe_structs.h"
#include "runtimes/jvm/probe_threads.h"

#define NO_THREADS "this version of HotSpot does not show what its threads allocate"
#define NO_LINES "this version of HotSpot keeps its GC logging out of reach"

static const struct probe jvm_probe = {.runtime = "jvm"};

static void *(*real_dlsym)(void *handle, const char *name);
static int32_t (*real_create)(struct java_interface **vm, struct java_interface **jni,
                              struct java_arguments *arguments);

// Why the running VM cannot be observed, or NULL.
static const char *begin_observing(struct java_interface *vm, struct java_interface *jni,
                                   bool has_lines) {
    const struct jvm_roster *roster = threads_confirm(jni);
    if (!roster)
        return NO_THREADS;
    if (has_lines && !lines_are_caught())
        return NO_LINES;
    if (!has_lines && !jdk8_begin(vm))
        return "this build of HotSpot has no JVMTI";
    collector_in_use();
    raw_send(JVM_RAW_ROSTER, (intptr_t)roster);
    probe_enter(GCS_PHASE_MUT);
    atexit(send_vm_death); // a program that embeds the VM may exit without ending it
    return NULL;
}

// The VM describes itself as "... JRE (a vendor's name) (17.0.15+6-Debian), built on ...".
static void send_version(void) {
    const char *description =
        vm_follow(vm_static("Abstract_VM_Version", "_s_internal_vm_info_string"));
    const char *end = description ? strstr(description, "), built ") : NULL;
    const char *bracket = end ? memrchr(description, '(', (size_t)(end - description)) : NULL;
    if (bracket)
        gcs_send_detail(probe_stream(), GCS_DETAIL_VERSION,
                        (struct gcs_text){bracket + 1, strcspn(bracket + 1, "+-)")});
}

static bool is_jdk9_or_later(void) {
    int32_t (*get_defaults)(struct java_arguments *);
    struct wanted_symbol wanted = {"JNI_GetDefaultJavaVMInitArgs", &get_defaults};
    struct java_arguments defaults = {.version = JNI_VERSION_9};
    return find_symbols_in(JVM_LIBRARY, &wanted, 1) && get_defaults(&defaults) == JNI_OK;
}

// Why the VM cannot be observed, or NULL. `*option` is then the option to add, if one is needed.
static const char *validate(const char **option) {
    if (!vm_find_tables())
        return "its VM is not HotSpot";
    send_version();
    bool has_lines = is_jdk9_or_later();
    if (!has_lines && !jdk8_is_known())
        return "this version of HotSpot is older than JDK 8u40";
    if (!threads_watch())
        return NO_THREADS;
    if (!has_lines)
        return NULL;
    *option = lines_prepare();
    return *option ? NULL : NO_LINES;
}

static int32_t create_with_option(struct java_interface **vm, struct java_interface **jni,
                                  struct java_arguments arguments, const char *option) {
    size_t count = (size_t)arguments.option_count;
    struct java_option *options = calloc(count + 1, sizeof *options);
    if (!options) {
        probe_give_up(&jvm_probe, "it had no memory to spare for reporting");
        return real_create(vm, jni, &arguments);
    }
    for (size_t i = 0; i < count; i++)
        options[i] = arguments.options[i];
    options[count].text = option;
    arguments.options = options;
    arguments.option_count++;
    int32_t result = real_create(vm, jni, &arguments);
    free(options);
    return result;
}

// Connecting only here keeps out the launcher's first life, when it restarts itself with exec.
static int32_t create_vm(struct java_interface **vm, struct java_interface **jni,
                         struct java_arguments *arguments) {
    static atomic_bool exists;
    if (exists || !probe_connect(&jvm_probe, -1))
        return real_create(vm, jni, arguments);
    const char *option = NULL;
    const char *obstacle = validate(&option);
    gcs_send_unobserved(probe_stream(), obstacle);
    int32_t result =
        option ? create_with_option(vm, jni, *arguments, option) : real_create(vm, jni, arguments);
    int error = errno;
    exists = result == JNI_OK;
    if (!obstacle)
        obstacle = exists ? begin_observing(*vm, *jni, option != NULL) : "its VM did not start";
    if (obstacle)
        probe_give_up(&jvm_probe, obstacle);
    errno = error;
    return result;
}

// Only the launcher's library is given this. It never asks for RTLD_NEXT, which goes by the caller.
static void *find_for_launcher(void *handle, const char *name) {
    void *found = real_dlsym(handle, name);
    if (!found || strcmp(name, "JNI_CreateJavaVM") != 0)
        return found;
    real_create = found;
    return (void *)create_vm;
}

void probe_start(void) {
    const struct wanted_symbol create = {"JNI_CreateJavaVM", &real_create};
    if (hook_import(IN_EVERY_OBJECT, create.name, (void *)create_vm, &real_create))
        return;
    if (!find_symbols_in(JVM_LIBRARY, &create, 1) ||
        !hook_export((void *)real_create, (void *)create_vm))
        hook_import("libjli", "dlsym", (void *)find_for_launcher, &real_dlsym);
}
