// What a live run and a log call things.
#ifndef RUNTIMES_GO_WORDS_H
#define RUNTIMES_GO_WORDS_H

#define GO_KIND "cycle"
#define GO_CONCURRENT_PHASE "mark"

#endif
