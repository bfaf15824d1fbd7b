#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/style.h"

// Keeps a file of ours from landing on a standard descriptor that is closed. The program still
// finds it closed.
static void occupy_closed_streams(void) {
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) < 0)
            open("/dev/null", O_RDWR | O_CLOEXEC);
}

static int dispatch(int argc, char **argv, struct problem *problem) {
    const struct command *named = command_named(argc > 1 ? argv[1] : NULL);
    const struct command *command = named ? named : commands[0];
    int skipped = named ? 1 : 0;
    struct arguments arguments = {.whole = argv};
    int status = 0;
    if (!arguments_parse(&arguments, command, argc - skipped, argv + skipped, problem))
        status = STATUS_ERROR;
    else if (option_given(&arguments, "help"))
        print_help(stdout, command, style_for(&arguments, stdout));
    else if (option_given(&arguments, "version"))
        puts("gcstats " GCSTATS_VERSION);
    else
        status = command->run(&arguments, problem);
    free(arguments.options);
    return status;
}

// A shell treats a death by signal differently from any exit status.
static _Noreturn void die_of(int number) {
    prctl(PR_SET_DUMPABLE, 0); // the program's core dump is the only one wanted
    signal(number, SIG_DFL);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    kill(getpid(), number);
    _exit(128 + number);
}

int main(int argc, char **argv) {
    occupy_closed_streams();
    setlocale(LC_CTYPE, "");
    // The program shares stderr, so our lines must not reach it a piece at a time.
    static char error_buffer[1 << 16];
    setvbuf(stderr, error_buffer, _IOFBF, sizeof error_buffer);

    struct problem problem = {""};
    int status = dispatch(argc, argv, &problem);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fail(&problem, "cannot write to standard output: %s", strerror(errno));
        status = status ? status : STATUS_ERROR;
    }
    char message[4 * sizeof problem.text];
    if (has_failed(&problem))
        fprintf(stderr, "gcstats: %s\n",
                gcs_printable(message, sizeof message, gcs_text_of(problem.text)));
    fflush(stderr);
    if (status < 0)
        die_of(-status);
    return status;
}
