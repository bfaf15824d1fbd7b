#include "runtimes/jvm/attach.h"
#include "runtimes/jvm/observer.h"
#include "system/proc.h"

static bool is_jvm(const struct target *target) {
    if (target->pid == 0)
        return executable_has_name(target->executable, "JLI_Launch") ||
               executable_has_name(target->executable, "JNI_CreateJavaVM");
    return proc_mapping_start(target->pid, "/libjvm.so") != 0;
}

// This variable reaches the JVMs that `javac`, `mvn` and scripts start, which words after the
// program's name would not.
#define OPTION_SETTING(title, ...)                                                                 \
    {                                                                                              \
        title, "JAVA_TOOL_OPTIONS", " ", (const char *const[]) { __VA_ARGS__, NULL }               \
    }

static const struct setting settings[] = {
    OPTION_SETTING("collector", "-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC",
                   "-XX:+UseZGC"),
    OPTION_SETTING("young generation size", "-Xmn32m", "-Xmn128m", "-Xmn512m", "-Xmn1g"),
    OPTION_SETTING("initial heap size", "-Xms256m", "-Xms1g", "-Xms2g"),
    {0},
};

const struct runtime jvm_runtime = {
    .name = "jvm",
    .title = "HotSpot JVM",
    .tested = "8, 11, 17, 21, 25",
    .support =
        {
            [GCS_BYTES_ALLOCATED] = GCS_EXACT,
            [GCS_BYTES_COLLECTED] = GCS_EXACT,
            [GCS_BYTES_PROMOTED] = GCS_EXACT,
            [GCS_BYTES_MAX_HEAP] = GCS_EXACT,
            [GCS_BYTES_MAX_LIVE] = GCS_EXACT,
            [GCS_BYTES_PEAK_MEMORY] = GCS_EXACT,
            [GCS_COLLECTIONS_COUNT] = GCS_EXACT,
            [GCS_COLLECTIONS_FORCED] = GCS_EXACT,
            [GCS_PAUSES_MAX] = GCS_EXACT,
            [GCS_GC_CPU] = GCS_EXACT,
            [GCS_GC_ELAPSED] = GCS_EXACT,
            [GCS_INIT_ELAPSED] = GCS_EXACT,
            [GCS_EXIT_ELAPSED] = GCS_EXACT,
        },
    .recognise = is_jvm,
    .accompany = jvm_accompany,
    .attach = jvm_attach,
    .settings = settings,
    .advice =
        {
            .high_gc_share =
                "try a larger heap, such as -Xms2g, or -XX:+UseParallelGC for throughput",
            .growing_heap = "see what is kept, with jcmd PID GC.class_histogram",
            .repeated_full_collections = "the heap is nearly full of live data: raise -Xmx",
            .high_promotion = "try a larger young generation, such as -Xmn512m",
            .forced_collections = "look for calls of System.gc(), or try "
                                  "-XX:+ExplicitGCInvokesConcurrent",
            .long_pauses = "try -XX:MaxGCPauseMillis=50 with G1, or -XX:+UseZGC",
        },
};
