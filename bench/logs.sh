# shellcheck shell=bash
# Large logs from real runs, kept in $CACHE.

MB=1000000

# fill JAVA LOG BYTES OPTION...: runs a JVM with a tiny young generation until LOG is that long.
fill() {
    local java=$1 log=$2 bytes=$3
    shift 3
    [[ ! -e $CACHE/$log ]] || return 0
    javac --release 8 -Xlint:-options -d . "$PROGRAMS/logs/LogFiller.java"
    "$java" -Xmx64m -Xmn1m -XX:ParallelGCThreads=1 "$@" LogFiller "$log" "$bytes"
    mv "$log" "$CACHE"
}

make_g1_log() {
    fill java g1.log $((100 * MB)) -XX:+UseG1GC '-Xlog:gc*:file=g1.log::filecount=0'
}
