// What the probe, the descriptor and the log decoder have in common.
#ifndef RUNTIMES_BOEHM_WORDS_H
#define RUNTIMES_BOEHM_WORDS_H

// Kinds of collection: done in one go, or with marking spread among the program's allocations.
#define BOEHM_FULL "full"
#define BOEHM_INCREMENTAL "incremental"

// A variable that every libgc looks for, so its name is in any program that has one linked in.
#define BOEHM_MARK "GC_INITIAL_HEAP_SIZE"

#endif
