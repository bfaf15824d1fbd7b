#include "library/ledger.h"

#include <sched.h>

#include "core/clock.h"

enum { LEDGER_PAGE = 1 << 0, LEDGER_WRITING = 1 << 1 };

void gcs_ledger_add(struct gcs_ledger *ledger, const struct gcs_event *event) {
    unsigned state =
        atomic_fetch_add_explicit(&ledger->state, LEDGER_WRITING, memory_order_acquire);
    gcs_summary_add(&ledger->pages[state & LEDGER_PAGE], event);
    atomic_store_explicit(&ledger->state, state & LEDGER_PAGE, memory_order_release);
}

// A writer that a signal has stopped in mid-entry may never finish, so the wait has a limit.
static bool turn_page(struct gcs_ledger *ledger, unsigned page) {
    int64_t deadline = GCS_UNKNOWN;
    for (unsigned idle = page;
         !atomic_compare_exchange_strong(&ledger->state, &idle, page ^ LEDGER_PAGE); idle = page) {
        if (deadline < 0)
            deadline = gcs_now() + 2 * GCS_SECOND;
        if (gcs_now() > deadline)
            return false;
        sched_yield();
    }
    return true;
}

void gcs_ledger_drain(struct gcs_ledger *ledger, struct gcs_process *process, int64_t thread) {
    unsigned page = ledger->state & LEDGER_PAGE;
    if (!turn_page(ledger, page) || ledger->pages[page].present == 0)
        return;
    gcs_process_merge(process, thread, &ledger->pages[page]);
    gcs_summary_clear(&ledger->pages[page]);
}

void gcs_ledger_clear(struct gcs_ledger *ledger) {
    // The other page is empty already, and is best left shared with the parent.
    struct gcs_summary *page = &ledger->pages[ledger->state & LEDGER_PAGE];
    if (ledger->state & LEDGER_WRITING)
        memset(page, 0, sizeof *page);
    else if (page->present != 0)
        gcs_summary_clear(page);
    ledger->state &= LEDGER_PAGE;
}
