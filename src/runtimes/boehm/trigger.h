TRIGGER_SYMBOL(boehm, GC_get_gc_no)
// A libgc that is linked into the program exports nothing. It needs these to stop and scan threads.
TRIGGER_IMPORTS(boehm, "getcontext sem_getvalue sigsuspend pthread_getattr_np getpagesize")
