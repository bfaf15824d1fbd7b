#include "preload/probe.h"

#include <pthread.h>
#include <unistd.h>

#include "core/channel.h"

enum link_state { NEVER_LINKED, FORKED, LINKING, LINKED };

static const struct probe *connected_probe;
static struct gcs_greeting greeting;
static struct gcs_channel channel;
static _Atomic enum link_state state;
static pid_t owner;

// Takes what is sent before the channel is open. The first events of a forked child's other threads
// can come so early, and are owned up to as lost.
static _Atomic int64_t dropped;

static void drop_event(struct gcs_stream *stream, const struct gcs_event *event) {
    (void)stream;
    (void)event;
    dropped += state == LINKING;
}

static struct gcs_stream nowhere = {drop_event};

static void start_run_now(unsigned flags) {
    greeting.flags = flags;
    greeting.start_time = gcs_now();
    greeting.start_cpu = gcs_process_cpu();
}

static void start_forked_run(void) {
    gcs_channel_close(&channel);
    start_run_now(GCS_HELLO_FORKED);
    dropped = 0;
    owner = getpid();
    state = FORKED;
    if (connected_probe->forked)
        connected_probe->forked();
}

static bool open_channel(int attachment) {
    greeting.runtime = connected_probe->runtime;
    greeting.attachment = attachment;
    owner = getpid();
    bool opened = gcs_channel_open(&channel, &greeting);
    if (opened && connected_probe->describe)
        connected_probe->describe(&channel.stream);
    state = LINKED;
    return opened;
}

bool probe_connect(const struct probe *probe, int attachment) {
    if (probe_is_connected())
        return channel.ring.header != NULL;
    connected_probe = probe;
    if (state == NEVER_LINKED)
        pthread_atfork(NULL, NULL, start_forked_run);
    state = LINKING;
    return open_channel(attachment);
}

struct gcs_stream *probe_stream(void) {
    enum link_state expected = FORKED;
    if (state == FORKED && atomic_compare_exchange_strong(&state, &expected, LINKING))
        open_channel(-1);
    return state == LINKED ? &channel.stream : &nowhere;
}

void probe_call_observer(void) {
    if (state == LINKED && channel.ring.header)
        gcs_ring_call_reader(&channel.ring);
}

bool probe_is_connected(void) { return state == LINKED && owner == getpid(); }

bool probe_connect_at_end(void) {
    if (state == FORKED && owner == getpid() &&
        (!connected_probe->child_has_run || connected_probe->child_has_run()))
        probe_stream();
    return probe_is_connected();
}

void probe_enter(enum gcs_phase phase) {
    struct gcs_stream *stream = probe_stream();
    gcs_send_phase(stream, phase, gcs_now(), gcs_process_cpu());
}

void probe_give_up(const struct probe *probe, const char *reason) {
    if (probe_connect(probe, -1))
        gcs_send_unobserved(probe_stream(), reason);
}

void gcstats_probe_entry(symbol_finder *find_in_libraries) {
    static bool started;
    if (started || !gcs_channel_offered())
        return;
    started = true;
    start_run_now(0);
    hook_setup(find_in_libraries);
    probe_start();
}

// The priority puts this after any handler that the probe gave to atexit.
__attribute__((destructor(101))) static void send_end_of_process(void) {
    if (!probe_is_connected())
        return;
    if (dropped > 0)
        gcs_send_amount(&channel.stream, GCS_EVENT_LOST, dropped);
    gcs_channel_send_end(&channel);
}

static void (*real_exit)(int status);
static void (*before_exit)(void);

static void end_and_exit(int status) {
    if (probe_connect_at_end())
        before_exit();
    send_end_of_process();
    real_exit(status);
}

void probe_on_exit_at_once(const char *object, void (*last_words)(void)) {
    before_exit = last_words;
    hook_import(object, "_exit", (void *)end_and_exit, &real_exit);
}
