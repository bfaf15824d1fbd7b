// Saved traces, such as those of dotnet-trace.
#include <stdlib.h>

#include "runtimes/dotnet/nettrace.h"
#include "runtimes/dotnet/pause.h"
#include "runtimes/dotnet/trace.h"
#include "runtimes/log_format.h"
#include "system/memory.h"

struct saved_trace {
    struct gcs_stream *stream;
    struct trace *trace;
};

static bool recognise(struct gcs_text sample) {
    size_t length = strlen(NETTRACE_MAGIC);
    return sample.length >= length && memcmp(sample.bytes, NETTRACE_MAGIC, length) == 0;
}

static void *start(struct log_input *input) {
    struct saved_trace *saved = allocate(1, sizeof *saved);
    saved->stream = input->sink->open(input->sink);
    gcs_send_detail(saved->stream, GCS_DETAIL_RUNTIME, GCS_TEXT(DOTNET_RUNTIME));
    saved->trace = trace_new(saved->stream, true, input->problem);
    return saved;
}

static void feed(void *decoder, const char *begin, const char *end) {
    trace_feed(((struct saved_trace *)decoder)->trace, begin, end);
}

static void finish(void *decoder) {
    struct saved_trace *saved = decoder;
    if (trace_has_ended(saved->trace))
        gcs_send_mark(saved->stream, GCS_EVENT_FINISHED);
    trace_finish(saved->trace);
    gcs_send_mark(saved->stream, GCS_EVENT_CLOSE);
    free(saved);
}

const struct log_format nettrace_log = {
    .title = ".NET EventPipe trace",
    .binary = true,
    .recognise = recognise,
    .start = start,
    .feed = feed,
    .finish = finish,
};
