# For tests of what gcstats makes of times, which must come out the same on a busy machine.

# by_cpu_clock COMMAND...: time passes for each of its processes only while that one runs.
by_cpu_clock() {
    compile_c test_clock.so -shared -fPIC "$PROGRAMS/plain/test_clock.c"
    ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}verify_asan_link_order=0 \
        LD_PRELOAD=$PWD/test_clock.so "$@"
}

# by_file_clock COMMAND...: time stands still, but for a second with each byte added to ./clock.
by_file_clock() {
    TEST_CLOCK=$PWD/clock by_cpu_clock "$@"
}
