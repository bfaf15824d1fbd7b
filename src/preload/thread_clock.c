// Reading a CPU clock makes Linux check whether the time slice is over. On a shared core, frequent
// reads so shorten the program's slices that it loses several percent to cold caches. But a thread
// that has not been switched out has had the CPU all along, and asking that costs no such check.
#include "preload/thread_clock.h"

#include <sys/resource.h>

#include "core/clock.h"

// Interrupts and a hypervisor take time without a switch, so a reading is not trusted for long.
#define READING_LIFE (10 * GCS_MILLISECOND)

// Any other model would allocate on first use, which may be in a signal handler.
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    int64_t time, cpu;
    long switches;
} reading;

int64_t thread_cpu_at(int64_t now) {
    struct rusage usage;
    if (getrusage(RUSAGE_THREAD, &usage) != 0)
        return gcs_thread_cpu();
    long switches = usage.ru_nvcsw + usage.ru_nivcsw;
    if (switches == reading.switches && now - reading.time < READING_LIFE)
        return reading.cpu + (now - reading.time);
    reading.switches = switches;
    reading.cpu = gcs_thread_cpu();
    reading.time = gcs_now();
    return reading.cpu;
}
