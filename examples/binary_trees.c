// Builds and drops binary trees while one stays alive, in each of several threads, and checks that
// the collector kept every tree whole.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "heap.h"

enum { SHALLOWEST = 4, DEEPEST = 24, THREADS_MAX = 64 };

static const char usage[] =
    "Usage: binary-trees [OPTION...] [DEPTH]\n"
    "  DEPTH       of the deepest trees, from 4 to 24 (17)\n"
    "  -t THREADS  each with a heap of its own (1)\n"
    "  -n KIB      the size of a nursery (4096)\n"
    "  -o KIB      the most that an old space may take (five such trees and two nurseries)\n"
    "  -s          share equal cells by hash-consing\n"
    "  -r LAYOUT   report on stderr: default, racket, mlton, idris, olly or olly-json\n"
    "  -v          a line on stderr for each collection\n";

struct worker {
    pthread_t thread;
    struct heap *heap;
    int depth;
    long long cells_checked;
};

// A cell's value is its height.
static struct cell *build_from_leaves(struct heap *heap, int depth) {
    if (depth == 0)
        return heap_new(heap, 0, NULL, NULL);
    heap_push(heap, build_from_leaves(heap, depth - 1));
    struct cell *right = build_from_leaves(heap, depth - 1);
    return heap_new(heap, depth, heap_pop(heap), right);
}

// Here a parent is older than its children, which is what the card table is for.
static struct cell *build_from_root(struct heap *heap, int depth) {
    struct cell **tree = heap_push(heap, heap_new_mutable(heap, depth));
    if (depth > 0) {
        struct cell *left = build_from_root(heap, depth - 1);
        heap_store(heap, *tree, &(*tree)->left, left);
        struct cell *right = build_from_root(heap, depth - 1);
        heap_store(heap, *tree, &(*tree)->right, right);
    }
    return heap_pop(heap);
}

// Returns its cells.
static long long check(const struct cell *tree, int depth) {
    if (!tree || tree->value != depth || (depth == 0 && (tree->left || tree->right))) {
        fputs("binary-trees: the collector damaged a tree\n", stderr);
        exit(1);
    }
    return depth == 0 ? 1 : 1 + check(tree->left, depth - 1) + check(tree->right, depth - 1);
}

static void *work(void *argument) {
    struct worker *worker = argument;
    struct heap *heap = worker->heap;
    heap_push(heap, build_from_root(heap, worker->depth));
    for (int depth = worker->depth; depth >= SHALLOWEST; depth -= 4)
        for (long i = 0; i < 16L << (worker->depth - depth); i++) {
            struct cell *tree =
                i % 4 == 0 ? build_from_root(heap, depth) : build_from_leaves(heap, depth);
            worker->cells_checked += check(tree, depth);
        }
    heap_collect(heap);
    worker->cells_checked += check(heap_pop(heap), worker->depth);
    return NULL;
}

static _Noreturn void refuse_options(void) {
    fputs(usage, stderr);
    exit(2);
}

static int number_between(const char *text, long least, long most) {
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        refuse_options();
    return (int)number;
}

struct settings {
    int depth, threads;
    struct heap_options heap;
    const char *layout;
    FILE *log;
};

static struct settings read_options(int argc, char **argv) {
    struct settings settings = {.depth = 17, .threads = 1, .heap.nursery_bytes = 4 << 20};
    for (int option = 0; (option = getopt(argc, argv, "t:n:o:sr:v")) != -1;) {
        if (option == 't')
            settings.threads = number_between(optarg, 1, THREADS_MAX);
        else if (option == 'n')
            settings.heap.nursery_bytes = (size_t)number_between(optarg, 1, 1 << 20) << 10;
        else if (option == 'o')
            settings.heap.old_bytes = (size_t)number_between(optarg, 1, 1 << 24) << 10;
        else if (option == 's')
            settings.heap.hash_cons = true;
        else if (option == 'r')
            settings.layout = optarg;
        else if (option == 'v')
            settings.log = stderr;
        else
            refuse_options();
    }
    if (optind < argc)
        settings.depth = number_between(argv[optind++], SHALLOWEST, DEEPEST);
    if (optind < argc)
        refuse_options();
    if (settings.heap.old_bytes == 0)
        settings.heap.old_bytes =
            5 * (sizeof(struct cell) << (settings.depth + 1)) + 2 * settings.heap.nursery_bytes;
    return settings;
}

int main(int argc, char **argv) {
    struct settings settings = read_options(argc, argv);
    struct gcstats *stats =
        gcstats_open("binary-trees", &(struct gcstats_options){.collection_log = settings.log});
    struct worker workers[THREADS_MAX] = {0};
    for (int i = 0; i < settings.threads; i++) {
        workers[i].heap = heap_open(stats, settings.heap);
        workers[i].depth = settings.depth;
    }

    gcstats_enter(stats, GCSTATS_MUT);
    for (int i = 0; i < settings.threads; i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0) {
            fputs("binary-trees: cannot start a thread\n", stderr);
            return 1;
        }
    long long cells_checked = 0;
    for (int i = 0; i < settings.threads; i++) {
        pthread_join(workers[i].thread, NULL);
        cells_checked += workers[i].cells_checked;
    }

    gcstats_enter(stats, GCSTATS_EXIT);
    for (int i = 0; i < settings.threads; i++)
        heap_close(workers[i].heap);
    printf("%lld cells of %zu bytes checked, through %lld collections\n", cells_checked,
           sizeof(struct cell), (long long)gcstats_collections(stats));
    int status = settings.layout ? gcstats_print(stats, stderr, settings.layout) : GCSTATS_OK;
    gcstats_close(stats);
    if (status == GCSTATS_MISUSE)
        refuse_options();
    return status != GCSTATS_OK;
}
