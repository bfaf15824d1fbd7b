// A run from its opening to its end, through phases, forks and exit.
#include <stdlib.h>

#include "core/clock.h"
#include "library/state.h"

static pthread_mutex_t library_lock;
static struct gcstats *open_runs;

static void add_to_own_report(struct gcs_stream *stream, const struct gcs_event *event) {
    struct gcstats *stats = (struct gcstats *)stream;
    if (stats->process)
        gcs_process_add(stats->process, event);
}

// What a destination needs to know first.
static void introduce(const struct gcstats *stats, struct gcs_stream *stream) {
    gcs_send_detail(stream, GCS_DETAIL_VERSION, gcs_text_of(stats->version));
    gcs_send_detail(stream, GCS_DETAIL_COLLECTOR, gcs_text_of(stats->collector));
    gcs_send_figure(stream, GCS_COLLECTIONS_FORCED, 0, 0);
    gcs_send_figure(stream, GCS_COLLECTIONS_COMPACTIONS, 0, 0);
    gcs_declarations_send(stats, stream);
    // There are recorders by now only in a forked child, where the other threads are gone.
    for (const struct gcs_recorder *each = stats->recorders; each; each = each->next)
        if (pthread_equal(each->opener, stats->first_thread))
            gcs_recorder_announce(each, stream, GCS_PHASE_MUT, stats->start.elapsed);
}

static void start_own_report(struct gcstats *stats) {
    gcs_process_free(stats->process);
    stats->process = gcs_process_new();
    stats->inherited = false;
    struct gcs_stream *stream = &stats->own_report;
    gcs_send_detail(stream, GCS_DETAIL_RUNTIME, gcs_text_of(stats->runtime));
    gcs_send_phase(stream, stats->first_phase, stats->start.elapsed, stats->start.cpu);
    // Unlike the launcher's figures, a snapshot's are whole at any moment.
    gcs_send_mark(stream, GCS_EVENT_FINISHED);
    introduce(stats, stream);
}

static void link_to_launcher(struct gcstats *stats) {
    bool has_own_clock = stats->timeline.clock != NULL;
    struct gcs_greeting greeting = {
        .runtime = stats->runtime,
        .flags = GCS_HELLO_EMBEDDED | (stats->first_phase == GCS_PHASE_INIT ? 0 : GCS_HELLO_FORKED),
        .start_time = has_own_clock ? gcs_now() : stats->start.elapsed,
        .start_cpu = has_own_clock ? gcs_process_cpu() : stats->start.cpu,
        .attachment = -1,
    };
    bool linked = gcs_channel_open(&stats->channel, &greeting);
    if (linked && has_own_clock) {
        gcs_send_unobserved(&stats->channel.stream, "it gave libgcstats a clock of its own");
        gcs_channel_send_end(&stats->channel);
        gcs_channel_close(&stats->channel);
        linked = false;
    }
    if (linked)
        introduce(stats, &stats->channel.stream);
    stats->link = linked ? GCS_LINKED : GCS_NO_LAUNCHER;
}

static void catch_up(struct gcstats *stats) {
    if (stats->inherited)
        start_own_report(stats);
    if (stats->link == GCS_LINK_WHEN_USED)
        link_to_launcher(stats);
}

static void make_lock(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&library_lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

static void take_lock(void) { pthread_mutex_lock(&library_lock); }
void gcs_unlock(void) { pthread_mutex_unlock(&library_lock); }

void gcs_lock(struct gcstats *stats) {
    take_lock();
    catch_up(stats);
}

// Most children exec at once, so whatever can wait is left to catch_up.
static void restart_in_child(void) {
    for (struct gcstats *stats = open_runs; stats; stats = stats->next) {
        gcs_channel_close(&stats->channel);
        stats->link = stats->link == GCS_NO_LAUNCHER ? GCS_NO_LAUNCHER : GCS_LINK_WHEN_USED;
        stats->inherited = true;
        if (gcs_timeline_phase(&stats->timeline) != GCS_PHASE_INIT)
            stats->first_phase = GCS_PHASE_MUT;
        stats->first_thread = pthread_self();
        stats->logged = 0;
        stats->start = gcs_timeline_now(&stats->timeline);
        gcs_timeline_restart(&stats->timeline, stats->first_phase);
        for (struct gcs_recorder *each = stats->recorders; each; each = each->next) {
            gcs_ledger_clear(&each->ledger);
            gcs_gauges_clear(each);
            gcs_work_inherit(each);
        }
    }
    make_lock();
}

static bool is_unused_child(const struct gcstats *stats) {
    bool unused = stats->link == GCS_LINK_WHEN_USED;
    for (struct gcs_recorder *each = stats->recorders; unused && each; each = each->next)
        unused = gcs_gauges_are_zero(each);
    return unused;
}

static void send_gauges_to_launcher(struct gcstats *stats, int64_t now) {
    for (struct gcs_recorder *each = stats->recorders; each; each = each->next)
        gcs_gauges_send(each, GCS_LAUNCHER, now);
}

static void send_end_of_run(struct gcstats *stats) {
    gcs_send_mark(&stats->channel.stream, GCS_EVENT_FINISHED);
    gcs_channel_send_end(&stats->channel);
}

// Other threads may still be recording, so nothing is freed.
static void finish_at_exit(void) {
    // This fails if a signal handler called exit while its thread had the lock.
    if (pthread_mutex_lock(&library_lock) != 0)
        return;
    for (struct gcstats *stats = open_runs; stats; stats = stats->next) {
        if (stats->link == GCS_NO_LAUNCHER || is_unused_child(stats))
            continue;
        catch_up(stats);
        send_gauges_to_launcher(stats, gcs_now());
        send_end_of_run(stats);
    }
    gcs_unlock();
}

static void set_up_library(void) {
    make_lock();
    pthread_atfork(take_lock, gcs_unlock, restart_in_child);
    atexit(finish_at_exit);
}

static bool copy_name(char into[GCSTATS_NAME_MAX + 1], const char *name) {
    return snprintf(into, GCSTATS_NAME_MAX + 1, "%s", name ? name : "") <= GCSTATS_NAME_MAX;
}

static bool configure(struct gcstats *stats, const char *runtime,
                      const struct gcstats_options *options) {
    stats->own_report.receive = add_to_own_report;
    stats->link = GCS_LINK_WHEN_USED;
    stats->collection_log = options->collection_log;
    stats->timeline.clock = options->clock;
    stats->timeline.clock_context = options->clock_context;
    stats->start = gcs_timeline_now(&stats->timeline);
    return gcs_is_good_name(runtime) && copy_name(stats->runtime, runtime) &&
           copy_name(stats->version, options->version) &&
           copy_name(stats->collector, options->collector);
}

struct gcstats *gcstats_open(const char *runtime, const struct gcstats_options *options) {
    static const struct gcstats_options defaults = {0};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct gcstats *stats = calloc(1, sizeof *stats);
    if (stats && configure(stats, runtime, options ? options : &defaults))
        start_own_report(stats);
    if (!stats || !stats->process) {
        free(stats);
        return NULL;
    }
    pthread_once(&once, set_up_library);
    gcs_lock(stats);
    stats->next = open_runs;
    open_runs = stats;
    gcs_unlock();
    return stats;
}

int gcstats_enter(struct gcstats *stats, enum gcstats_phase phase) {
    if (!stats || (phase != GCSTATS_MUT && phase != GCSTATS_EXIT))
        return GCSTATS_MISUSE;
    enum gcs_phase next = phase == GCSTATS_MUT ? GCS_PHASE_MUT : GCS_PHASE_EXIT;
    gcs_lock(stats);
    bool in_order = next > gcs_timeline_phase(&stats->timeline);
    if (in_order) {
        int64_t cpu = gcs_timeline_read(&stats->timeline, GCSTATS_PROCESS_CPU);
        int64_t now = gcs_timeline_enter(&stats->timeline, next);
        send_gauges_to_launcher(stats, now);
        for (enum gcs_destination to = 0; to < GCS_DESTINATION_COUNT; to++)
            gcs_send_phase(gcs_stream_to(stats, to), next, now, cpu);
    }
    gcs_unlock();
    return in_order ? GCSTATS_OK : GCSTATS_MISUSE;
}

void gcstats_close(struct gcstats *stats) {
    if (!stats)
        return;
    take_lock();
    if (!is_unused_child(stats))
        catch_up(stats);
    while (stats->recorders)
        gcs_recorder_retire(stats->recorders);
    send_end_of_run(stats);
    struct gcstats **link = &open_runs;
    while (*link != stats)
        link = &(*link)->next;
    *link = stats->next;
    gcs_unlock();
    gcs_channel_close(&stats->channel);
    gcs_process_free(stats->process);
    free(stats);
}
