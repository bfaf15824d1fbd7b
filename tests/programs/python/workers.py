"""Usage: workers.py fork|spawn|forkserver"""
import gc
import multiprocessing
import sys

import truth

# Only a child of a plain fork starts with collections that are not its own.
inherited = None


def work(name):
    truth.churn(20_000)
    gc.disable()
    truth.write(truth.since(inherited) if inherited else truth.figures(), name)


if __name__ == "__main__":
    truth.churn()
    context = multiprocessing.get_context(sys.argv[1])
    workers = [context.Process(target=work, args=(f"worker-{i}.json",)) for i in range(2)]
    gc.collect()
    gc.set_threshold(10_000)
    inherited = truth.figures()
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    truth.finish()
