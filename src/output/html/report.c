// The HTML report: one page that holds its own code and data.
#include <stdlib.h>

#include "output/html/data.h"
#include "output/html/template.h"
#include "output/output.h"
#include "system/memory.h"

// cmake/parts/embed.cmake puts the page together.
extern const char report_html[];

struct page {
    struct timeline **timelines; // by number; NULL for a process that will not be shown
    size_t count, capacity;
    const struct run_process *closed[PAGE_PROCESSES_MAX + 1]; // those that still have a time line
    size_t closed_count;
};

static void begin_page(struct output *output) { output->state = allocate(1, sizeof(struct page)); }

static void make_timelines_up_to(struct page *page, size_t number) {
    for (; page->count <= number; page->count++) {
        page->timelines =
            make_room(page->timelines, &page->capacity, page->count, sizeof(struct timeline *));
        page->timelines[page->count] = allocate(1, sizeof(struct timeline));
    }
}

static void drop_timeline(struct page *page, size_t number) {
    if (page->timelines[number])
        timeline_free(page->timelines[number]);
    free(page->timelines[number]);
    page->timelines[number] = NULL;
}

// So that memory stays flat, a process loses its time line once enough others outrank it.
static void rank_closed(struct page *page, const struct run_process *process) {
    size_t rank = page->closed_count++;
    for (; rank > 0 && run_outranks(process, page->closed[rank - 1]); rank--)
        page->closed[rank] = page->closed[rank - 1];
    page->closed[rank] = process;
    if (page->closed_count > PAGE_PROCESSES_MAX)
        drop_timeline(page, page->closed[--page->closed_count]->number);
}

static void note_event(struct output *output, const struct run_process *process,
                       const struct gcs_event *event) {
    struct page *page = output->state;
    if (process->number == 0)
        return;
    make_timelines_up_to(page, process->number);
    if (event->type == GCS_EVENT_CLOSE)
        rank_closed(page, process);
    else
        timeline_add(page->timelines[process->number], process->live, event);
}

static void write_page(struct output *output, const struct run *run) {
    struct page *page = output->state;
    FILE *out = output->destination.file;
    make_timelines_up_to(page, run->count);
    const char *rest = html_write_until_slot(out, report_html);
    write_page_data(out, run, page->timelines);
    html_write_until_slot(out, rest);
}

static void end_page(struct output *output) {
    struct page *page = output->state;
    for (size_t number = 0; number < page->count; number++)
        drop_timeline(page, number);
    free(page->timelines);
    free(page);
}

const struct output_format html_format = {
    .option = "html",
    .help = "write one page with charts",
    .wants_utilisation = true,
    .begin = begin_page,
    .event = note_event,
    .report = write_page,
    .end = end_page,
};
