// The kinds and counters that an embedder names, so that recording can refer to them by number.
#include "library/state.h"

// The summary's tables also need rows for "(other)", the chunks and the misuses.
_Static_assert(GCSTATS_KINDS_MAX + 1 <= GCS_KINDS_MAX, "a row for each kind");
_Static_assert(GCSTATS_COUNTERS_MAX + 2 <= GCS_COUNTERS_MAX, "a row for each counter");
_Static_assert(GCSTATS_NAME_MAX + 0 == GCS_NAME_MAX, "no name is cut");

// Makes a name show in the report, even if nothing is ever recorded under it.
static void send_declaration(const struct gcstats *stats, const struct gcs_declarations *table,
                             int id, struct gcs_stream *stream) {
    struct gcs_event event;
    gcs_event_init(&event, table == &stats->kinds ? GCS_EVENT_TALLY : GCS_EVENT_COUNTER);
    event.name = gcs_name_text(&table->names[id]);
    event.flags = table->flags[id] & GCSTATS_MAJOR ? GCS_MAJOR : 0;
    gcs_event_set(&event, GCS_AMOUNT, 0);
    gcs_send(stream, &event);
}

void gcs_declarations_send(const struct gcstats *stats, struct gcs_stream *stream) {
    for (int id = 0; id < stats->kinds.count; id++)
        send_declaration(stats, &stats->kinds, id, stream);
    for (int id = 0; id < stats->counters.count; id++)
        send_declaration(stats, &stats->counters, id, stream);
}

static int find_or_add(struct gcstats *stats, struct gcs_declarations *table, int limit,
                       struct gcs_text name, unsigned flags) {
    int id = 0;
    for (; id < table->count; id++)
        if (gcs_text_equal(gcs_name_text(&table->names[id]), name))
            return table->flags[id] == flags ? id : GCSTATS_MISUSE;
    if (id == limit)
        return GCSTATS_TOO_MANY;
    gcs_name_set(&table->names[id], name);
    table->flags[id] = flags;
    table->count++;
    for (enum gcs_destination to = 0; to < GCS_DESTINATION_COUNT; to++)
        send_declaration(stats, table, id, gcs_stream_to(stats, to));
    return id;
}

static int declare(struct gcstats *stats, struct gcs_declarations *table, int limit,
                   const char *name, unsigned flags) {
    if (!gcs_is_good_name(name))
        return GCSTATS_MISUSE;
    gcs_lock(stats);
    int id = find_or_add(stats, table, limit, gcs_text_of(name), flags);
    gcs_unlock();
    return id;
}

int gcstats_kind(struct gcstats *stats, const char *name, unsigned flags) {
    return stats ? declare(stats, &stats->kinds, GCSTATS_KINDS_MAX, name, flags) : GCSTATS_MISUSE;
}

int gcstats_counter(struct gcstats *stats, const char *name) {
    return stats ? declare(stats, &stats->counters, GCSTATS_COUNTERS_MAX, name, 0) : GCSTATS_MISUSE;
}
