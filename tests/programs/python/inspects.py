"""Prints what a program can learn of its collector's callbacks."""
import gc
import sys


def show(phase, info):
    print(phase, sorted(info), info["generation"])


def run_once(phase, info):
    gc.callbacks.remove(run_once)


def fail(phase, info):
    raise ValueError(phase)


print(gc.callbacks, gc.collect.__doc__, sorted(dir(gc)))
gc.disable()
gc.collect()
print(gc.collect())
sys.unraisablehook = lambda failure: print(
    repr(failure.exc_value), (failure.err_msg or "").split("0x")[0], failure.object is fail)
gc.callbacks.extend([run_once, show, fail, show])
gc.collect(1)
