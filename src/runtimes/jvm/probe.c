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

#define NO_LINES "this version of HotSpot keeps its GC logging out of reach"

static const struct probe jvm_probe = {.runtime = "jvm"};

static void *(*real_dlsym)(void *handle, const char *name);
static int32_t (*real_create)(struct java_interface **vm, struct java_interface **jni,
                              struct java_arguments *arguments);

// A program that embeds the VM may exit without ending it, so this is an exit handler too.
static void vm_died(void) {
    static atomic_flag seen = ATOMIC_FLAG_INIT;
    if (!probe_is_connected() || atomic_flag_test_and_set(&seen))
        return;
    probe_enter(GCS_PHASE_EXIT);
    threads_end();
    struct gcs_event event;
    raw_init(&event, JVM_RAW_LAST);
    read_clocks(&event);
    read_sizes(&event);
    gcs_send(probe_stream(), &event);
}

// ZGC logs only the end of a pause.
static void zgc_pause_started(void) {
    struct gcs_event reading;
    send_pause_start(&reading);
}

// Each callback leaves out the last parameters that JVMTI passes, which it has no use for.
static bool subscribe(struct java_interface *jvmti, bool has_lines) {
    void *callbacks[JVMTI_GC_FINISH + 1] = {
        [JVMTI_VM_DEATH] = (void *)vm_died,
        [JVMTI_THREAD_START] = (void *)thread_started,
        [JVMTI_THREAD_END] = (void *)thread_ended,
    };
    if (!has_lines) {
        callbacks[JVMTI_GC_START] = (void *)jdk8_pause_started;
        callbacks[JVMTI_GC_FINISH] = (void *)jdk8_pause_finished;
    } else if (collector_in_use() == JVM_ZGC) {
        callbacks[JVMTI_GC_START] = (void *)zgc_pause_started;
    }
    struct jvmti_capabilities wanted = {.can_generate_garbage_collection_events = 1};
    int error = JAVA_CALL(int, jvmti, JVMTI_ADD_CAPABILITIES, (void *, void *), &wanted);
    error |= JAVA_CALL(int, jvmti, JVMTI_SET_EVENT_CALLBACKS, (void *, void *, size_t),
                       &callbacks[JVMTI_FIRST_EVENT],
                       sizeof callbacks - JVMTI_FIRST_EVENT * sizeof *callbacks);
    // Backwards, so that no pause is seen to start and not to finish.
    for (int event = JVMTI_GC_FINISH; !error && event >= JVMTI_FIRST_EVENT; event--)
        if (callbacks[event])
            error = JAVA_CALL(int, jvmti, JVMTI_SET_EVENT_NOTIFICATION_MODE,
                              (void *, int, int, void *, ...), true, event, NULL);
    return !error;
}

static void vm_started(struct java_interface *vm, struct java_interface *jni, bool has_lines) {
    collector_in_use();
    if (!has_lines)
        jdk8_begin();
    struct java_interface *jvmti;
    const struct jvm_roster *roster = NULL;
    if (JAVA_CALL(int32_t, vm, VM_GET_ENV, (void *, void *, int32_t), &jvmti, JVMTI_VERSION_1_1) ==
            JNI_OK &&
        subscribe(jvmti, has_lines))
        roster = threads_begin(jvmti, jni);
    if (roster)
        raw_send(JVM_RAW_ROSTER, (intptr_t)roster);
    else
        probe_give_up(&jvm_probe, "this VM does not list its threads through JVMTI");
    probe_enter(GCS_PHASE_MUT);
    atexit(vm_died);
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
    return find_symbols(&wanted, 1) && get_defaults(&defaults) == JNI_OK;
}

// Why the VM cannot be observed, or NULL. `*option` is then the option to add, if one is needed.
static const char *validate(const char **option) {
    if (!vm_find_tables())
        return "its VM is not HotSpot";
    send_version();
    if (!threads_find_layout())
        return "this version of HotSpot does not show what its threads allocate";
    if (!is_jdk9_or_later())
        return jdk8_is_known() ? NULL : "this version of HotSpot is older than JDK 8u40";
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
    if (!exists)
        probe_give_up(&jvm_probe, "its VM did not start");
    else if (option && !lines_are_caught())
        probe_give_up(&jvm_probe, NO_LINES);
    else if (!obstacle)
        vm_started(*vm, *jni, option != NULL);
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
    hook_import("libjli", "dlsym", (void *)find_for_launcher, &real_dlsym);
    hook_import(IN_EVERY_OBJECT, "JNI_CreateJavaVM", (void *)create_vm, &real_create);
}
