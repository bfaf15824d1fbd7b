// Usage: cpu_ratio ROUNDS BASELINE... ::: CANDIDATE...
//
// Prints the median CPU seconds of the baseline and of the candidate, and the median of their
// ratios. Each round starts both together on one core, so that they share the machine's noise.
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/memory.h"

static pid_t start(char **command) {
    pid_t pid = fork();
    if (pid != 0)
        return pid;
    // Not /dev/null for stdout: grep, for one, stops at its first match when it sees that.
    int nowhere = open("/dev/zero", O_WRONLY);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execvp(command[0], command);
    _exit(127);
}

static double cpu_seconds(pid_t pid, const char *name) {
    int status = 0;
    struct rusage usage;
    if (wait4(pid, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "cpu_ratio: %s failed\n", name);
        exit(1);
    }
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static int rising(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, rising);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

int main(int argc, char **argv) {
    int split = 2;
    while (split < argc && strcmp(argv[split], ":::") != 0)
        split++;
    size_t rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (rounds == 0 || split == 2 || split >= argc - 1) {
        fputs("usage: cpu_ratio ROUNDS BASELINE... ::: CANDIDATE...\n", stderr);
        return 2;
    }
    argv[split] = NULL;
    char **commands[] = {argv + 2, argv + split + 1};

    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)sched_getcpu(), &core);
    sched_setaffinity(0, sizeof core, &core);

    double *seconds = allocate(3 * rounds, sizeof *seconds);
    double *ratios = seconds + 2 * rounds;
    for (size_t round = 0; round < rounds; round++) {
        // They take turns to go first.
        size_t first = round % 2;
        pid_t pids[2];
        pids[first] = start(commands[first]);
        pids[1 - first] = start(commands[1 - first]);
        for (size_t i = 0; i < 2; i++)
            seconds[i * rounds + round] = cpu_seconds(pids[i], commands[i][0]);
        ratios[round] = seconds[rounds + round] / seconds[round];
    }
    printf("%.6f %.6f %.4f\n", median(seconds, rounds), median(seconds + rounds, rounds),
           median(ratios, rounds));
    free(seconds);
    return 0;
}
