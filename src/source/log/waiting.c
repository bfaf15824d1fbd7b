#include "source/log/waiting.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "core/clock.h"
#include "system/interruption.h"

void waiting_listen(struct waiting *waiting) {
    if (waiting->listening)
        return;
    sigset_t set = interrupting_signals();
    sigaddset(&set, SIGPIPE);
    sigaddset(&set, SIGUSR1);
    waiting->signals = open_signal_file(&set);
    waiting->listening = true;
}

enum wait_result wait_for(struct waiting *waiting, int descriptor, int64_t patience) {
    if (waiting->stopped)
        return WAIT_STOPPED;
    waiting_listen(waiting);
    struct pollfd files[] = {{waiting->signals, POLLIN, 0}, {descriptor, POLLIN, 0}};
    if (poll(files, GCS_COUNT_OF(files), 0) == 0 && patience > 0) {
        patience = gcs_min(patience, waiting->audience->idle(waiting->audience));
        poll(files, GCS_COUNT_OF(files), (int)gcs_min(patience / GCS_MILLISECOND + 1, INT32_MAX));
    }
    struct signalfd_siginfo info;
    if (!files[0].revents || read(waiting->signals, &info, sizeof info) != sizeof info)
        return files[1].revents ? WAIT_READY : WAIT_TIMED_OUT;
    waiting->stopped = info.ssi_signo != SIGUSR1;
    return waiting->stopped ? WAIT_STOPPED : WAIT_REPORT_WANTED;
}

void waiting_close(struct waiting *waiting) {
    if (waiting->listening)
        close(waiting->signals);
}
