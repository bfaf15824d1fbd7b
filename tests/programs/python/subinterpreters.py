"""Collects in two more interpreters at once."""
import threading
from concurrent import interpreters

import truth

WORK = """
import sys
sys.path.insert(0, ".")
import gc, truth
truth.churn()
gc.disable()
truth.write(truth.figures(), name)
"""


def work(name):
    interpreter = interpreters.create()
    interpreter.prepare_main(name=name)
    interpreter.exec(WORK)
    interpreter.close()


threads = [threading.Thread(target=work, args=(f"worker-{i}.json",)) for i in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
truth.finish()
