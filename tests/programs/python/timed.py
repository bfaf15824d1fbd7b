"""Times the collector with a callback, as a program without gcstats would."""
import gc
import time

import truth

spent = 0


def count_time(phase, info):
    global spent
    spent += time.thread_time_ns() * (-1 if phase == "start" else 1)


gc.callbacks.append(count_time)
kept = [[] for _ in range(200_000)]
for _ in range(20):
    gc.collect()
truth.finish(gc_ns=spent)
