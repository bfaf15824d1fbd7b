#include "runtimes/dotnet/probe_profiler.h"

#include <uchar.h>

#include "preload/probe.h"
#include "runtimes/dotnet/pause.h"
#include "runtimes/dotnet/probe_collections.h"

struct guid {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
};

typedef void (*method)(void);

struct com_object {
    const method *methods;
};

#define SUCCESS 0
#define NO_SUCH_INTERFACE ((int32_t)0x80004002)

// Positions in the tables of methods, from corprof.idl.
enum { QUERY_INTERFACE = 0, CREATE_INSTANCE = 3, FACTORY_METHOD_COUNT = 5 };
enum {
    INITIALIZE = 3,
    SHUTDOWN = 4,
    RUNTIME_SUSPEND_STARTED = 42,
    RUNTIME_RESUME_STARTED = 45,
    GARBAGE_COLLECTION_STARTED = 73,
    GARBAGE_COLLECTION_FINISHED = 75,
    LOAD_AS_NOTIFICATION_ONLY = 97,
    CALLBACK_METHOD_COUNT,
};
enum {
    GET_RUNTIME_INFORMATION = 67,
    SET_EVENT_MASK_2 = 82,
    SET_ENVIRONMENT_VARIABLE = 100,
};

enum { OLDEST_VERSION = 5 };
enum { MONITOR_SUSPENDS = 0x10000, HIGH_BASIC_GC = 0x10 };
enum { SUSPEND_FOR_GC = 1, SUSPEND_FOR_GC_PREPARATION = 7, REASON_INDUCED = 1 };

// ICorProfilerCallback2 and 11. The runtime asks from the newest down, and assumes all older ones.
static const struct guid callback_ids[] = {
    {0x8a8cc829, 0xccf2, 0x49fe, {0xbb, 0xae, 0x0f, 0x02, 0x22, 0x28, 0x07, 0x1a}},
    {0x42350846, 0xaaed, 0x47f7, {0xb1, 0x28, 0xfd, 0x0c, 0x98, 0x88, 0x1c, 0xde}},
};

// ICorProfilerInfo11, which came with .NET Core 3.1.
static const struct guid info_id = {
    0x06398876, 0x8987, 0x4154, {0xb6, 0x21, 0x40, 0xa0, 0x0d, 0x6e, 0x4d, 0x04}};

static struct com_object *info;

// CALL(object, SLOT, (the types of the other parameters), arguments...)
#define UNWRAP(...) __VA_ARGS__
#define CALL(object, slot, types, ...)                                                             \
    ((int32_t(*)(void *, UNWRAP types))(object)->methods[slot])(object, __VA_ARGS__)

static unsigned send_version(void) {
    uint16_t major = 0, minor = 0, patch = 0;
    CALL(info, GET_RUNTIME_INFORMATION,
         (void *, void *, uint16_t *, uint16_t *, uint16_t *, void *, uint32_t, void *, void *),
         NULL, NULL, &major, &minor, &patch, NULL, 0, NULL, NULL);
    dotnet_send_version(probe_stream(), major, minor, patch);
    return major;
}

// The runtime has copied the environment, and shows the program that copy.
static void erase_copied_variables(void) {
    static const char16_t *const names[] = {u"CORECLR_ENABLE_PROFILING", u"CORECLR_PROFILER",
                                            u"CORECLR_PROFILER_PATH"};
    for (size_t i = 0; i < GCS_COUNT_OF(names); i++)
        CALL(info, SET_ENVIRONMENT_VARIABLE, (const char16_t *, const char16_t *), names[i], NULL);
}

static int32_t give_up_on_old_runtime(void) {
    gcs_send_unobserved(probe_stream(), "it is older than .NET 5");
    return SUCCESS;
}

static int32_t initialize(void *self, struct com_object *runtime) {
    (void)self;
    if (CALL(runtime, QUERY_INTERFACE, (const struct guid *, struct com_object **), &info_id,
             &info) != SUCCESS) {
        return give_up_on_old_runtime();
    }
    erase_copied_variables();
    if (send_version() < OLDEST_VERSION)
        return give_up_on_old_runtime();
    // Unlike the older mask for collections, this one leaves background collection on.
    if (CALL(info, SET_EVENT_MASK_2, (uint32_t, uint32_t), MONITOR_SUSPENDS, HIGH_BASIC_GC) ==
        SUCCESS)
        collections_begin();
    return SUCCESS;
}

static int32_t shut_down(void) {
    probe_enter(GCS_PHASE_EXIT);
    collections_end();
    return SUCCESS;
}

static int32_t suspend_started(void *self, int32_t reason) {
    (void)self;
    if (reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION)
        collections_suspended(reason == SUSPEND_FOR_GC);
    return SUCCESS;
}

static int32_t resume_started(void) {
    collections_resumed();
    return SUCCESS;
}

static int32_t collection_started(void *self, int32_t generation_count, const int32_t *collected,
                                  int32_t reason) {
    (void)self;
    collections_started(generation_count > DOTNET_GEN_2 && collected[DOTNET_GEN_2],
                        reason == REASON_INDUCED);
    return SUCCESS;
}

static int32_t collection_finished(void) {
    collections_finished();
    return SUCCESS;
}

// This leaves the one full profiler's place free for a tool that attaches later.
static int32_t load_as_notification_only(void *self, int32_t *answer) {
    (void)self;
    *answer = true;
    return SUCCESS;
}

static int32_t query_profiler(void *self, const struct guid *id, void **object) {
    *object = NULL;
    for (size_t i = 0; i < GCS_COUNT_OF(callback_ids); i++)
        if (memcmp(id, &callback_ids[i], sizeof *id) == 0)
            *object = self;
    return *object ? SUCCESS : NO_SUCH_INTERFACE;
}

static int32_t do_nothing(void) { return SUCCESS; }

static int32_t create_profiler(void *self, void *outer, const struct guid *id, void **object) {
    (void)self, (void)outer;
    static method methods[CALLBACK_METHOD_COUNT] = {
        [QUERY_INTERFACE] = (method)query_profiler,
        [INITIALIZE] = (method)initialize,
        [SHUTDOWN] = (method)shut_down,
        [RUNTIME_SUSPEND_STARTED] = (method)suspend_started,
        [RUNTIME_RESUME_STARTED] = (method)resume_started,
        [GARBAGE_COLLECTION_STARTED] = (method)collection_started,
        [GARBAGE_COLLECTION_FINISHED] = (method)collection_finished,
        [LOAD_AS_NOTIFICATION_ONLY] = (method)load_as_notification_only,
    };
    static struct com_object profiler = {methods};
    for (size_t i = 0; i < GCS_COUNT_OF(methods); i++)
        if (!methods[i])
            methods[i] = (method)do_nothing;
    return query_profiler(&profiler, id, object);
}

int32_t DllGetClassObject(const struct guid *class_id, const struct guid *interface_id,
                          void **object) {
    (void)class_id, (void)interface_id;
    static const method methods[FACTORY_METHOD_COUNT] = {
        (method)query_profiler, (method)do_nothing,
        (method)do_nothing, [CREATE_INSTANCE] = (method)create_profiler, (method)do_nothing};
    static struct com_object factory = {methods};
    *object = &factory;
    return probe_is_connected() ? SUCCESS : NO_SUCH_INTERFACE;
}
