# These serve both inside the JVM and in the gcstats command.
target_sources(probe_jvm PRIVATE src/runtimes/jvm/counters.c src/runtimes/jvm/vocabulary.c)
