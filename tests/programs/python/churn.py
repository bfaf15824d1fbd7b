"""Usage: churn.py [ENDING]"""
import gc
import os
import signal
import sys

import truth

truth.churn()
gc.collect()
truth.finish()

ending = sys.argv[1] if len(sys.argv) > 1 else ""
if ending == "exit":
    sys.exit(3)
if ending == "_exit":
    os._exit(4)
if ending == "raise":
    raise RuntimeError("on purpose")
if ending == "exec":
    os.execvp("true", ["true"])
if ending.startswith("SIG"):
    signal.raise_signal(getattr(signal, ending))
