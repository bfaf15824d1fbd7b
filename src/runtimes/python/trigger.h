TRIGGER_SYMBOL(python, Py_IsInitialized)
