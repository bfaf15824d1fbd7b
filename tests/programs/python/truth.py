"""Python's own figures, and some work for its collector."""
import gc
import os
import sys


def churn(count=50_000):
    kept = []
    for i in range(count):
        cycle = []
        cycle.append(cycle)
        if i % 5 == 0:
            kept.append(cycle)


def figures():
    stats = gc.get_stats()
    return {key: [generation[key] for generation in stats] for key in ("collections", "collected")}


def since(earlier):
    return {key: [now - then for now, then in zip(counts, earlier[key])]
            for key, counts in figures().items()}


def write(values, path="truth.json"):
    """Importing json would be most of the work of a test."""
    with open(path, "w") as file:
        members = dict(values, pid=os.getpid(), version=sys.version.split()[0])
        file.write(repr(members).replace("'", '"'))


def finish(**more):
    """Nothing is collected after this, not even at exit."""
    gc.disable()
    write(dict(figures(), **more))
