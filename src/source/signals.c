#include "source/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WITNESS_PATIENCE_MS = 1000 };

bool signals_open(struct signals *signals, struct problem *problem) {
    *signals = (struct signals){.to_witness = -1};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &signals->inherited_mask);
    // If it were ignored, the program's status would be thrown away.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &signals->inherited_sigchld);
    signals->ready = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    return signals->ready >= 0 || fail(problem, "cannot watch for signals: %s", strerror(errno));
}

void signals_restore(const struct signals *signals) {
    sigaction(SIGCHLD, &signals->inherited_sigchld, NULL);
    sigprocmask(SIG_SETMASK, &signals->inherited_mask, NULL);
}

static sigset_t only(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

// Answers a signal's number with itself if that signal is pending, or else its negative.
static _Noreturn void bear_witness(int questions, char **own_argv) {
    prctl(PR_SET_NAME, "signal-witness");
    for (char **word = own_argv; *word; word++)
        memset(*word, 0, strlen(*word));
    // It must hold no pipe open, and so it ends when gcstats does.
    dup2(questions, 0);
    closefrom(1);
    int number = 0;
    while (read(0, &number, sizeof number) == sizeof number) {
        sigset_t set = only(number);
        int answer = sigtimedwait(&set, NULL, &(struct timespec){0}) == number ? number : -number;
        if (write(0, &answer, sizeof answer) != sizeof answer)
            break;
    }
    _exit(0);
}

void signals_relay_to(struct signals *signals, pid_t program, char **own_argv) {
    signals->program = program;
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0)
        return;
    signals->witness = fork();
    if (signals->witness == 0)
        bear_witness(pair[1], own_argv);
    close(pair[1]);
    signals->to_witness = pair[0];
}

static bool went_to_group(const struct signals *signals, const struct signalfd_siginfo *info) {
    int number = (int)info->ssi_signo;
    if (send(signals->to_witness, &number, sizeof number, MSG_DONTWAIT | MSG_NOSIGNAL) > 0) {
        struct pollfd reply = {signals->to_witness, POLLIN, 0};
        int answer = 0;
        while (poll(&reply, 1, WITNESS_PATIENCE_MS) > 0 &&
               read(reply.fd, &answer, sizeof answer) > 0)
            if (answer == number || answer == -number)
                return answer > 0;
    }
    // With no witness, at least the terminal's signals can be told.
    return info->ssi_code == SI_KERNEL;
}

static void pass_on(const struct signals *signals, const struct signalfd_siginfo *info) {
    if (info->ssi_code == SI_QUEUE)
        sigqueue(signals->program, (int)info->ssi_signo,
                 (union sigval){.sival_ptr = (void *)info->ssi_ptr});
    else
        kill(signals->program, (int)info->ssi_signo);
}

static bool is_in_foreground(void) {
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool foreground = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
    if (terminal >= 0)
        close(terminal);
    return foreground;
}

// The shell sees only gcstats, so gcstats must stop when the job does. It waits for the program,
// which may tidy the screen first or not stop at all. A stop aimed at the program alone, as by a
// debugger, is not mirrored: whoever sent it would not know to wake gcstats.
static void mirror_stop(struct signals *signals) {
    siginfo_t change = {0};
    while (waitid(P_PID, (id_t)signals->program, &change, WSTOPPED | WCONTINUED | WNOHANG) == 0 &&
           change.si_pid != 0) {
        signals->program_stopped_by = change.si_code == CLD_STOPPED ? change.si_status : 0;
        change.si_pid = 0;
    }
    int number = signals->program_stopped_by;
    if (!number || !(signals->stop_requested || (number == SIGTSTP && is_in_foreground())))
        return;
    signals->stop_requested = false;
    signals->program_stopped_by = 0;
    sigset_t set = only(number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    sigprocmask(SIG_BLOCK, &set, NULL);
}

struct signal_news signals_handle(struct signals *signals) {
    struct signal_news news = {0};
    struct signalfd_siginfo info;
    while (read(signals->ready, &info, sizeof info) == sizeof info) {
        int number = (int)info.ssi_signo;
        if (number == SIGCHLD) {
            news.child_changed = true;
            continue;
        }
        // A SIGPIPE or SIGXFSZ that one of our own writes raised.
        if (info.ssi_code == SI_USER && (pid_t)info.ssi_pid == getpid())
            continue;
        if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU || number == SIGCONT)
            signals->stop_requested = number != SIGCONT;
        if (went_to_group(signals, &info))
            continue;
        if (number == SIGUSR1)
            news.report_wanted = true;
        else
            pass_on(signals, &info);
    }
    mirror_stop(signals);
    return news;
}

void signals_close(struct signals *signals) {
    if (signals->witness > 0) {
        kill(signals->witness, SIGKILL);
        waitpid(signals->witness, NULL, 0);
    }
    if (signals->to_witness >= 0)
        close(signals->to_witness);
    close(signals->ready);
}
