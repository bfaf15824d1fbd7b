#include "runtimes/ocaml/decoder.h"

#include <stdlib.h>

#include "runtimes/ocaml/events_file.h"
#include "runtimes/ocaml/ledger.h"
#include "runtimes/ocaml/pauses.h"
#include "system/memory.h"

enum lifecycle { RING_START, RING_STOP, RING_RESUME = 3, DOMAIN_TERMINATE = 7 };

enum counter {
    PROMOTED_BYTES = 4,
    MINOR_BYTES = 5,
    // Since 5.1, at the end of a cycle.
    POOL_WORDS = 11,
    POOL_USED_WORDS = 12,
    LARGE_WORDS = 13,
    // Since 5.3, at each slice.
    HEAP_WORDS = 17,
    MAJOR_WORDS = 18,
};

struct domain {
    struct ocaml_pauses pauses;
    struct ocaml_ledger ledger;
    struct ocaml_item previous;
    int64_t accounted_major; // what its next MAJOR_WORDS includes, but is no new allocation
    int64_t inherited_minor; // likewise, its next MINOR_BYTES
    int64_t pool_size, heap_size, heap_used;
    struct ocaml_sizes counted; // by the runtime itself
    bool is_counted;
    bool is_running;
};

struct ocaml_decoder {
    struct ocaml_audience audience;
    struct domain **domains; // NULL where none has been seen
    size_t domain_count, domain_capacity;
    int64_t heap_size, heap_used, largest_heap; // of all domains
    bool knows_heap_used, is_compacting;
    bool is_from_probe, is_replaced, has_lost, has_stopped, has_stopped_rings;
    int64_t start_time, stop_time, stop_cpu;
};

struct ocaml_decoder *ocaml_decoder_new(struct gcs_stream *stream, bool wants_spans) {
    struct ocaml_decoder *decoder = allocate(1, sizeof *decoder);
    decoder->audience = (struct ocaml_audience){.stream = stream, .wants_spans = wants_spans};
    gcs_send_detail(stream, GCS_DETAIL_VERSION, GCS_TEXT("5"));
    ocaml_describe_collector(stream);
    gcs_send_accuracy(stream, GCS_BYTES_MAX_HEAP, GCS_ESTIMATE);
    return decoder;
}

static struct domain *domain_at(struct ocaml_decoder *decoder, unsigned index) {
    while (decoder->domain_count <= index) {
        decoder->domains = make_room(decoder->domains, &decoder->domain_capacity,
                                     decoder->domain_count, sizeof(struct domain *));
        decoder->domains[decoder->domain_count++] = NULL;
    }
    if (!decoder->domains[index]) {
        decoder->domains[index] = allocate(1, sizeof(struct domain));
        decoder->domains[index]->pauses.audience = &decoder->audience;
        decoder->domains[index]->pauses.domain = index;
    }
    return decoder->domains[index];
}

static void set_running(struct ocaml_decoder *decoder, struct domain *domain, bool is_running,
                        int64_t time) {
    gcs_send_thread_phase(decoder->audience.stream, domain->pauses.domain,
                          is_running ? GCS_PHASE_MUT : GCS_PHASE_END, time);
    domain->is_running = is_running;
}

static int64_t bytes_of(int64_t words) {
    return gcs_min(words, INT64_MAX / OCAML_WORD) * OCAML_WORD;
}

static void replace_share(int64_t *sum, int64_t *share, int64_t bytes) {
    *sum = gcs_add(gcs_excess(*sum, *share), bytes);
    *share = bytes;
}

static void set_heap_size(struct ocaml_decoder *decoder, struct domain *domain, int64_t bytes) {
    replace_share(&decoder->heap_size, &domain->heap_size, bytes);
    if (decoder->heap_size <= decoder->largest_heap)
        return;
    decoder->largest_heap = decoder->heap_size;
    gcs_send_figure(decoder->audience.stream, GCS_BYTES_MAX_HEAP, decoder->largest_heap, 0);
}

static void decode_counter(struct ocaml_decoder *decoder, struct domain *domain,
                           const struct ocaml_item *item) {
    struct ocaml_sizes *total = &domain->ledger.total;
    int64_t bytes = bytes_of(item->value);
    switch (item->id) {
    case PROMOTED_BYTES:
        total->promoted = gcs_add(total->promoted, item->value);
        total->major = gcs_add(total->major, item->value);
        domain->accounted_major = gcs_add(domain->accounted_major, item->value);
        break;
    case MINOR_BYTES:
        total->minor = gcs_add(total->minor, gcs_excess(item->value, domain->inherited_minor));
        domain->inherited_minor = 0;
        break;
    case POOL_WORDS:
        domain->pool_size = bytes;
        break;
    case LARGE_WORDS:
        set_heap_size(decoder, domain, gcs_add(domain->pool_size, bytes));
        decoder->knows_heap_used = domain->previous.id == POOL_USED_WORDS;
        replace_share(&decoder->heap_used, &domain->heap_used,
                      gcs_add(bytes_of(domain->previous.value), bytes));
        break;
    case MAJOR_WORDS:
        total->major = gcs_add(total->major, gcs_excess(bytes, domain->accounted_major));
        domain->accounted_major = 0;
        if (domain->previous.id == HEAP_WORDS)
            set_heap_size(decoder, domain, bytes_of(domain->previous.value));
        break;
    default:
        break;
    }
}

static const char *call_at_work(const struct ocaml_decoder *decoder) {
    for (size_t i = 0; i < decoder->domain_count; i++)
        if (decoder->domains[i] && decoder->domains[i]->pauses.call)
            return decoder->domains[i]->pauses.call->name;
    return NULL;
}

// Every domain takes part in every collection, and domain 0 always exists: so it is the one that
// counts them. The others give only their sizes.
static void send_collection(struct ocaml_decoder *decoder, struct domain *domain, bool is_major,
                            int64_t start, int64_t end) {
    bool counts = domain->pauses.domain == 0;
    struct gcs_event event;
    gcs_event_init(&event, counts ? GCS_EVENT_COLLECTION : GCS_EVENT_SAMPLE);
    gcs_event_set(&event, GCS_THREAD, domain->pauses.domain);
    gcs_event_set(&event, GCS_TIME, start >= 0 ? start : end);
    if (counts) {
        event.name = is_major ? GCS_TEXT("major") : GCS_TEXT("minor");
        event.cause = gcs_text_of(call_at_work(decoder));
    }
    if (is_major) {
        // A cycle's work is spread over its slices, so it has no length or domain of its own.
        event.flags = GCS_MAJOR | (decoder->is_compacting ? GCS_COMPACTED : 0);
        decoder->is_compacting = false;
        gcs_event_set(&event, GCS_THREAD, GCS_UNKNOWN);
        if (decoder->knows_heap_used)
            gcs_event_set(&event, GCS_HEAP_AFTER, decoder->heap_used);
    } else {
        if (counts && start >= 0)
            gcs_event_set(&event, GCS_ELAPSED, gcs_excess(end, start));
        ocaml_ledger_put(&domain->ledger, &event);
    }
    gcs_send(decoder->audience.stream, &event);
}

static void learn_numbering(struct ocaml_decoder *decoder, unsigned minor_id) {
    decoder->audience.numbering = ocaml_numbering_with_minor(minor_id);
    if (decoder->audience.numbering != OCAML_NUMBERING_UNKNOWN)
        gcs_send_detail(decoder->audience.stream, GCS_DETAIL_VERSION,
                        decoder->audience.numbering == OCAML_SINCE_5_3 ? GCS_TEXT("5.3+")
                                                                       : GCS_TEXT("5.0-5.2"));
}

static void decode_span_end(struct ocaml_decoder *decoder, struct domain *domain,
                            const struct ocaml_item *item) {
    if (decoder->audience.numbering == OCAML_NUMBERING_UNKNOWN &&
        domain->previous.type == OCAML_COUNTER && domain->previous.id == MINOR_BYTES)
        learn_numbering(decoder, item->id);
    int64_t start = ocaml_span_ends(&domain->pauses, item->id, item->time);
    bool is_first_domain = domain->pauses.domain == 0;
    switch (ocaml_span(decoder->audience.numbering, item->id)->role) {
    case OCAML_MINOR:
        send_collection(decoder, domain, false, start, item->time);
        break;
    case OCAML_CYCLE_END:
        if (is_first_domain)
            send_collection(decoder, domain, true, start, item->time);
        break;
    case OCAML_COMPACTION:
        decoder->is_compacting |= is_first_domain;
        break;
    case OCAML_FORCED_CALL:
        gcs_send_figure(decoder->audience.stream, GCS_COLLECTIONS_FORCED, 1, 0);
        break;
    case OCAML_FINISH_MARKING:
        domain->accounted_major = 0;
        break;
    default:
        break;
    }
}

static void lose(struct ocaml_decoder *decoder, int64_t items) {
    decoder->has_lost = true;
    gcs_send_amount(decoder->audience.stream, GCS_EVENT_LOST, items);
}

void ocaml_decode_loss(struct ocaml_decoder *decoder, unsigned index, int64_t items) {
    struct domain *domain = domain_at(decoder, index);
    ocaml_pauses_cut(&domain->pauses);
    domain->previous = (struct ocaml_item){0};
    // Promotions may be among what was lost, and must not be taken for new allocation.
    domain->accounted_major = INT64_MAX;
    lose(decoder, items);
}

static void decode_lifecycle(struct ocaml_decoder *decoder, struct domain *domain,
                             const struct ocaml_item *item) {
    struct gcs_stream *stream = decoder->audience.stream;
    switch (item->id) {
    case RING_START:
        if (!decoder->is_from_probe) {
            gcs_send_amount(stream, GCS_EVENT_PID, item->value);
            gcs_send_phase(stream, GCS_PHASE_MUT, item->time, GCS_UNKNOWN);
        } else if (item->time != decoder->start_time) {
            // After an exec, another program has started the same file afresh.
            decoder->is_replaced = true;
            lose(decoder, 1);
        }
        break;
    case RING_STOP:
        if (!decoder->has_stopped) {
            decoder->stop_time = item->time;
            decoder->stop_cpu = GCS_UNKNOWN;
        }
        decoder->has_stopped = decoder->has_stopped_rings = true;
        break;
    case RING_RESUME: // the runtime means to record the pause too, but is paused by then
        gcs_send_note(stream, "The program paused its runtime events for a while.");
        for (unsigned i = 0; i < decoder->domain_count; i++)
            if (decoder->domains[i] && decoder->domains[i]->is_running)
                ocaml_decode_loss(decoder, i, 1);
        break;
    case DOMAIN_TERMINATE:
        set_running(decoder, domain, false, item->time);
        // The other domains adopt its heap.
        set_heap_size(decoder, domain, 0);
        replace_share(&decoder->heap_used, &domain->heap_used, 0);
        domain->accounted_major = 0;
        break;
    default:
        break;
    }
}

void ocaml_decode_item(struct ocaml_decoder *decoder, unsigned index,
                       const struct ocaml_item *item) {
    if (decoder->is_replaced)
        return;
    struct domain *domain = domain_at(decoder, index);
    if (!domain->is_running)
        set_running(decoder, domain, true, item->time);
    if (item->type == OCAML_SPAN_BEGIN)
        ocaml_span_begins(&domain->pauses, item->id, item->time);
    else if (item->type == OCAML_SPAN_END)
        decode_span_end(decoder, domain, item);
    else if (item->type == OCAML_COUNTER)
        decode_counter(decoder, domain, item);
    else
        decode_lifecycle(decoder, domain, item);
    domain->previous = *item;
}

static int64_t value_or_zero(const struct gcs_event *message, enum gcs_value which) {
    return gcs_max(gcs_event_get(message, which), 0);
}

void ocaml_decode_message(struct ocaml_decoder *decoder, const struct gcs_event *message) {
    int64_t index = value_or_zero(message, GCS_THREAD);
    if (index >= OCAML_DOMAINS_MAX)
        return;
    struct domain *domain = domain_at(decoder, (unsigned)index);
    int64_t time = value_or_zero(message, GCS_TIME);
    struct ocaml_sizes sizes = {value_or_zero(message, OCAML_MINOR_BYTES),
                                value_or_zero(message, GCS_PROMOTED),
                                value_or_zero(message, OCAML_MAJOR_BYTES)};
    switch (message->subject) {
    case OCAML_STARTED:
        decoder->is_from_probe = true;
        decoder->start_time = time;
        decoder->audience.knows_stalls = value_or_zero(message, GCS_AMOUNT) == 1;
        gcs_send_accuracy(decoder->audience.stream, GCS_GC_CPU, GCS_ESTIMATE);
        break;
    case OCAML_STALLED:
        ocaml_pauses_add_stall(&domain->pauses,
                               (struct ocaml_stall){time, value_or_zero(message, GCS_ELAPSED)});
        break;
    case OCAML_INHERITED:
        domain->inherited_minor = sizes.minor;
        domain->accounted_major = sizes.major;
        break;
    case OCAML_COUNTED:
        domain->counted = sizes;
        domain->is_counted = true;
        break;
    case OCAML_STOPPED:
        decoder->has_stopped = true;
        decoder->stop_time = time;
        decoder->stop_cpu = gcs_event_get(message, GCS_CPU);
        break;
    default:
        break;
    }
}

size_t ocaml_running_domains(const struct ocaml_decoder *decoder) {
    size_t running = 0;
    for (size_t i = 0; i < decoder->domain_count; i++)
        running += decoder->domains[i] && decoder->domains[i]->is_running;
    return running;
}

void ocaml_decoder_flush(struct ocaml_decoder *decoder) {
    for (unsigned i = 0; i < decoder->domain_count; i++) {
        struct ocaml_ledger *ledger = decoder->domains[i] ? &decoder->domains[i]->ledger : NULL;
        if (ledger && memcmp(&ledger->total, &ledger->in_figures, sizeof ledger->total) != 0)
            ocaml_ledger_send(ledger, decoder->audience.stream, i);
    }
}

// The runtime's own counts have what no item gives: all since the last collection. The probe finds
// them by their layout, so they are believed only if they cover the items.
static bool adopt_counts(struct ocaml_decoder *decoder, struct domain *domain) {
    struct ocaml_sizes *total = &domain->ledger.total;
    const struct ocaml_sizes *counted = &domain->counted;
    if (!domain->is_counted || counted->minor < total->minor || counted->major < total->major ||
        counted->promoted < total->promoted)
        return false;
    // The program started its events late, or paused them for good.
    if (counted->promoted > total->promoted && !decoder->has_lost)
        lose(decoder, 1);
    *total = *counted;
    // Only the orderly stop holds the other domains still while they are counted.
    return domain->pauses.domain == 0 || !domain->is_running || decoder->has_stopped_rings;
}

void ocaml_decoder_finish(struct ocaml_decoder *decoder) {
    struct gcs_stream *stream = decoder->audience.stream;
    bool is_exact = decoder->domain_count > 0;
    for (unsigned i = 0; i < decoder->domain_count; i++) {
        struct domain *domain = decoder->domains[i];
        if (!domain)
            continue;
        // After a stop, what is left open is the rings' own teardown.
        if (!decoder->has_stopped)
            ocaml_pauses_cut(&domain->pauses);
        is_exact &= adopt_counts(decoder, domain);
        ocaml_ledger_close(&domain->ledger, stream, i);
        ocaml_pauses_free(&domain->pauses);
        free(domain);
    }
    if (is_exact)
        ocaml_label_allocation(stream, GCS_EXACT);
    if (decoder->has_stopped) {
        gcs_send_phase(stream, GCS_PHASE_EXIT, decoder->stop_time, decoder->stop_cpu);
        gcs_send_mark(stream, GCS_EVENT_FINISHED);
    }
    free(decoder->domains);
    free(decoder);
}
