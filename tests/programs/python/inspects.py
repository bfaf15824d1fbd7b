"""Prints what a program can learn of its collector's callbacks."""
import gc
import sys


def show(phase, info):
    print(phase, sorted(info), info["generation"])


def run_once(phase, info):
    gc.callbacks.remove(run_once)


def fail(phase, info):
    raise ValueError(phase)


def recurse(kept):
    kept += [{1}, {2}, {3}]
    recurse(kept)


print(gc.callbacks, gc.collect.__doc__, sorted(dir(gc)))
gc.disable()
gc.collect()
print(gc.collect())
sys.unraisablehook = lambda failure: print(
    repr(failure.exc_value), (failure.err_msg or "").split("0x")[0], failure.object is fail)
gc.callbacks.extend([run_once, show, fail, show])
gc.collect(1)
gc.callbacks.clear()
sys.unraisablehook = sys.__unraisablehook__

# Some of these collections fall at the very limit of recursion.
gc.enable()
gc.set_threshold(1)
sys.setrecursionlimit(50)
for _ in range(10):
    try:
        recurse([])
    except RecursionError:
        pass
