// Its executables export nothing. The runtime needs all of these, and the rarest come first.
TRIGGER_IMPORTS(idris, "clock pthread_mutexattr_settype pthread_once pthread_setspecific "
                       "pthread_cond_init setlocale")
