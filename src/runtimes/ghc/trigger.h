// A program linked with -dynamic has the runtime as a library. Any other exports nothing, but its
// runtime needs all of these imports.
TRIGGER_SYMBOL(ghc, hs_init_ghc)
TRIGGER_IMPORTS(ghc, "ctime_r madvise sigdelset getrusage tcsetattr setlocale")
