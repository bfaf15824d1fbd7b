// A stand-in for a program compiled by Idris 1, for machines that have no Idris. It has no
// collector: it moves the numbers of an imaginary heap, laid out and timed as Idris's runtime does
// it. Its first argument says how to end. It leaves what it truly did in truth.json.
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { HEAP_SIZE = 1 << 24, CELL = 32, KEPT_CELLS = 1000 };

// The imports of the real runtime, by which it is told from other programs.
void *volatile imports[] = {pthread_mutexattr_settype, pthread_once, pthread_cond_init};

struct machine {
    int active;
    void *stack[8];
    uintptr_t next, start, end, next_size, growth, previous_start;
    pthread_mutex_t locks[3];
    pthread_cond_t has_message;
    uintptr_t inbox, inbox_end, next_channel, inbox_next;
    int children, most_threads;
    void *creator;
#ifdef UNKNOWN_LAYOUT
    clock_t start_time;
#endif
    long allocated;
    uint32_t chunks;
    long copied;
    uint32_t max_heap;
    clock_t init_time, exit_time, gc_time, max_pause;
#ifndef UNKNOWN_LAYOUT
    clock_t start_time;
#endif
    uint32_t collections;
};

static pthread_key_t machine_key;
static long cells_made, collections_made;

static volatile struct machine *make_machine(void) {
    volatile struct machine *machine = calloc(1, sizeof *machine);
    machine->start_time = clock();
    clock_t start = clock();
    machine->active = 1;
    machine->next = machine->start = HEAP_SIZE;
    machine->end = 2 * HEAP_SIZE;
    machine->next_size = machine->growth = HEAP_SIZE;
    machine->inbox = machine->inbox_next = 3 * HEAP_SIZE;
    machine->inbox_end = machine->inbox + CELL;
    machine->most_threads = 1;
    machine->init_time = clock() - start;
    return machine;
}

static void take_cells(volatile struct machine *machine, long count) {
    machine->next += (size_t)count * CELL;
    machine->allocated += count * CELL;
    machine->chunks += (uint32_t)count;
}

static void collect(volatile struct machine *machine) {
    clock_t start = clock();
    machine->previous_start = machine->start;
    machine->next = machine->start = machine->start == HEAP_SIZE ? 2 * HEAP_SIZE : HEAP_SIZE;
    machine->end = machine->start + HEAP_SIZE;
    take_cells(machine, KEPT_CELLS);
    for (volatile int work = 0; work < 20000; work++)
        continue;
    machine->gc_time += clock() - start;
    machine->max_heap = HEAP_SIZE;
    machine->copied += KEPT_CELLS * CELL;
    machine->collections++;
    collections_made++;
}

static void churn(volatile struct machine *machine, int rounds) {
    enum { CELLS = 200000 };
    for (int i = 0; i < rounds; i++) {
        if (machine->next + CELLS * CELL >= machine->end)
            collect(machine);
        take_cells(machine, CELLS);
        cells_made += CELLS;
        clock(); // as the program itself may
    }
}

static void end_machine(volatile struct machine *machine) {
    clock_t start = clock();
    machine->active = 0;
    machine->exit_time = clock() - start;
}

static void *run_thread(void *machine) {
    pthread_setspecific(machine_key, machine);
    churn(machine, 11);
    end_machine(machine);
    return NULL;
}

// Sending a message can fill the receiver's heap, which the sender then collects.
static void *send_message(void *receiver) {
    collect(receiver);
    return NULL;
}

static void wait_for(void *(*function)(void *), volatile struct machine *machine) {
    pthread_t thread;
    pthread_create(&thread, NULL, function, (void *)machine);
    pthread_join(thread, NULL);
}

static void save_truth(const volatile struct machine *machine) {
    FILE *out = fopen("truth.json", "w");
    fprintf(out,
            "{\"allocated\":%ld,\"chunks\":%ld,\"collections\":%ld,\"copied\":%ld,\"gc_s\":%f}",
            cells_made * CELL, cells_made, collections_made, collections_made * KEPT_CELLS * CELL,
            (double)machine->gc_time / CLOCKS_PER_SEC);
    fclose(out);
}

int main(int argc, char **argv) {
    const char *ending = argc > 1 ? argv[1] : "";
    if (strcmp(ending, "+RTS") == 0) {
        fprintf(stderr, "RTS options should start with '-'.\n");
        setlocale(LC_NUMERIC, "");
        return 1;
    }
    volatile struct machine *machine = make_machine();
    pthread_key_create(&machine_key, NULL);
    pthread_setspecific(machine_key, (void *)machine);
    churn(machine, strcmp(ending, "idle") == 0 ? 1 : strcmp(ending, "wrap") == 0 ? 22000 : 101);
    if (strcmp(ending, "thread") == 0)
        wait_for(run_thread, make_machine());
    if (strcmp(ending, "message") == 0)
        wait_for(send_message, machine);
    if (strcmp(ending, "fork") == 0 && fork() == 0) {
        churn(machine, argc > 2 ? 1 : 10);
        return 0;
    }
    wait(NULL);
    for (int i = 1; i < argc; i++)
        puts(argv[i]);
    printf("next descriptor %d\n", dup(1));
    save_truth(machine);
    if (strcmp(ending, "term") == 0 || strcmp(ending, "kill") == 0)
        raise(ending[0] == 't' ? SIGTERM : SIGKILL);
    while (strcmp(ending, "wait") == 0 && access("go", F_OK) != 0)
        usleep(1000);
    if (strcmp(ending, "exec") == 0)
        execlp("true", "true", NULL);
    if (strcmp(ending, "exit") == 0)
        exit(3);
    end_machine(machine);
    return 0;
}
