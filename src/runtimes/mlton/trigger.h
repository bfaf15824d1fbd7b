// Its executables export nothing. The collector needs all of these, and the rarest come first.
TRIGGER_IMPORTS(mlton, "mremap setitimer sysinfo sigaltstack getrusage system")
