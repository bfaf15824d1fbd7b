#!/usr/bin/env bats
# What `gcstats read` does for every format.

load support/common
load support/logs

G1=$FIXTURES/jvm/g1-17.log
G1_8=$FIXTURES/jvm/g1-8.log
PLAIN=$AWKWARD/jdk21-parallel-minimal.log

# each_text_log COMMAND...: the command makes a clean log awkward, and no figure may change.
each_text_log() {
    local log
    for log in "$G1" "$G1_8" "$AWKWARD"/{go126-new-fields,node24-trace-gc}.log \
        "$FIXTURES/racket/two-topics.log"; do
        "$@" <"$log" >awkward.log
        reads_as "$log" awkward.log
    done
}

prefixed() {
    # shellcheck disable=SC2016 # this is awk
    each_text_log awk -v prefix="$1" '{ print prefix $0 }'
}

# same_order CLEAN FILE...: the collections come in the clean log's order too.
same_order() {
    cat >input
    reads_as "$@" <input
    diff <("$GCSTATS" read -q --csv - "$1") <("$GCSTATS" read -q --csv - "${@:2}" <input)
}

# stop_reader SIGNAL: sends it to the gcstats in $reader, which must end well.
stop_reader() {
    kill -"$1" "$reader"
    wait "$reader"
    reader=
}

has_rows() {
    (($(grep -c young rows.csv) >= $1))
}

teardown() {
    [[ -z ${reader:-} ]] || kill -KILL "$reader"
}

@test "each awkward sample gives its expected pauses" {
    local file runtime count total longest
    while IFS=$'\t' read -r file runtime count total longest _; do
        read_log "$AWKWARD/$file"
        check "all(.processes[]; .runtime == \"$runtime\" and .counters.lines_not_understood == null)
            and ([.processes[].pauses] | (map(.count) | add) == $count
            and near(map(.total_ns) | add / 1e6; $total; 0; 0.0011)
            and near(map(.max_ns // 0) | max / 1e6; $longest; 0; 0.0011))"
    done < <(tail -n +2 "$AWKWARD/expected.tsv")
}

@test "the shared collection of logs is read right" {
    [[ -x $SHARED/check-logs ]] || skip "there is no shared collection of logs"
    "$SHARED/check-logs" "$GCSTATS"
}

@test "decimal commas" {
    each_text_log sed -E '/Version|VM [(]/!s/([0-9])\.([0-9]+( ?m?s|:|\+|\/| |,|K\b|M\b|B\b))/\1,\2/g'
}

@test "CRLF, and CR alone" {
    each_text_log sed 's/$/\r/'
    each_text_log tr '\n' '\r'
    split -l 100 -d "$G1" part.
    sed -i -z 's/\n/\r/g' part.*
    # shellcheck disable=SC2046 # the names are plain
    reads_as "$G1" $(printf '%s\n' part.* | sort -r)
}

@test "no-break spaces, as in text copied from a web page" {
    each_text_log sed 's/ /\xc2\xa0/g'
    each_text_log sed 's/  / \xc2\xa0/g; s/ ms/\xc2\xa0ms/'
}

@test "byte-order marks and UTF-16" {
    with_mark() { { printf '\xef\xbb\xbf' && sed 's/$/\r/'; } | iconv -f UTF-8 -t "$1"; }
    each_text_log with_mark UTF-8
    each_text_log with_mark UTF-16LE
    each_text_log with_mark UTF-16BE
}

@test "journald and syslog prefixes" {
    prefixed 'Mar  1 14:30:00 web-1 app[812]: '
    prefixed '2025-03-01T14:30:00.123456+01:00 web-1 app[812]: '
    prefixed '[   12.345678] web-1 app[812]: '
    prefixed '<14>1 2025-03-01T14:30:00Z web-1 app 812 - - '
}

@test "Kubernetes prefixes, and lines that it cut" {
    prefixed '[pod/web-7d9/app] 2025-03-01T14:30:00.123456789Z '
    # shellcheck disable=SC2016 # this is awk
    each_text_log awk '{ print "2025-03-01T14:30:00.1Z stdout P " substr($0, 1, 30)
                         print "2025-03-01T14:30:00.1Z stdout F " substr($0, 31) }'
}

@test "docker compose and service wrapper prefixes" {
    prefixed 'web-1  | '
    prefixed '\033[36mweb_1  |\033[0m '
    prefixed 'INFO   | jvm 1    | 2025/03/01 14:30:00 | '
}

@test "Docker's and journald's JSON lines" {
    each_text_log jq -Rc '{log: .[:20], stream: "stdout"}, {log: (.[20:] + "\n"), stream: "stdout"}'
    each_text_log jq -Rc '{_PID: "812", MESSAGE: .}'
}

@test "the program's own output, between lines and on them" {
    # shellcheck disable=SC2016 # this is awk
    each_text_log awk 'NR % 3 == 0 { print "[INFO] served 12 requests in 3.5 ms" }
                       NR % 4 == 0 && !/^[ ,]/ { printf "working..." } { print }'
}

@test "NULs left by copy-and-truncate, compressed too" {
    after_nuls() { head -c 5000000 /dev/zero && cat; }
    compressed_after_nuls() { after_nuls | gzip -1; }
    each_text_log after_nuls
    each_text_log compressed_after_nuls
}

@test "a record cut at either end does not count" {
    lines_of "$PLAIN" 4 19 >whole.log
    { lines_of "$PLAIN" 3 3 | cut -c 40- && cat whole.log && lines_of "$PLAIN" 20 20 | head -c -5; } >cut.log
    read_log cut.log
    check "p.pauses.count == 16 and p.pauses == $(figures whole.log | jq '.[0].pauses')"
}

@test "compressed files" {
    need xz bzip2
    each_text_log gzip
    { head -n 99 "$G1" | gzip && tail -n +100 "$G1" | gzip; } >two-members.gz
    reads_as "$G1" two-members.gz
    xz <"$G1" >log.xz
    bzip2 <"$G1" >log.bz2
    reads_as "$G1" log.xz
    reads_as "$G1" - < <(cat log.bz2)
}

@test "an archive or a folder means the logs in it" {
    mkdir logs
    split -n l/4 -d -a 1 "$G1" logs/gc.log.
    gzip logs/gc.log.1
    echo "no log" >logs/README
    touch logs/empty
    reads_as "$G1" logs
    tar czf logs.tgz logs/gc.log.{3,1.gz,2,0} logs/README
    reads_as "$G1" logs.tgz
    python3 -m zipfile -c logs.zip logs
    reads_as "$G1" logs.zip
}

@test "rotated files join in time order, however they are given" {
    local log
    for log in "$G1" "$G1_8" "$AWKWARD"/{go126-new-fields,node24-trace-gc,jdk21-serial-no-decorators}.log; do
        split -n l/3 -d -a 1 "$log" part
        same_order "$log" part2 part0 part1 </dev/null
    done
}

@test "rotated files that are already concatenated, in a file or a pipe" {
    local number
    split -n l/12 -d "$G1" part
    for number in {0..11}; do mv "part$(printf %02d "$number")" "gc.log.$number"; done
    cat gc.log.{0,1,10,11,2,3,4,5,6,7,8,9} >by-name.log
    same_order "$G1" by-name.log </dev/null
    cat gc.log.{7..11} gc.log.{0..6} | same_order "$G1" -
    cat gc.log.{11..0} | gzip >backwards.gz
    same_order "$G1" backwards.gz </dev/null
}

@test "the newest rotated file may be empty, or hold only the end of a record" {
    head -n -2 "$G1_8" >gc.log.0
    tail -n 2 "$G1_8" >gc.log.1.current
    touch gc.log
    reads_as "$G1_8" gc.log*
}

@test "rotated files join though a thread wrote its line late" {
    sed -n '1,20p' "$PLAIN" >gc.log.0
    { echo '[0.440s][info][gc] Allocation Stall (main) 1.000ms' && sed -n 21p "$PLAIN"; } >gc.log.1
    sed -n '22,$p' "$PLAIN" >gc.log
    sed -i '$a[0.450s][info][gc] Allocation Stall (main) 1.000ms' gc.log.1
    read_log gc.log*
    check 'p.pauses.count == 26 and p.stalls.count == 2'
}

@test "files cut in the middle of a line join up" {
    split -n 7 -d -a 1 "$G1" part
    reads_as "$G1" part{6,2,0,1,5,3,4}
}

@test "what two files share counts once" {
    lines_of "$G1" 1 250 >older.log
    lines_of "$G1" 150 '$' >newer.log
    lines_of "$G1" 40 90 >excerpt.log
    reads_as "$G1" newer.log excerpt.log older.log
    reads_as "$G1" "$G1" "$G1"
    cat older.log newer.log >both.log
    reads_as "$G1" both.log
}

@test "a restart begins a new run, with or without a heading" {
    read_log "$AWKWARD/jdk17-g1-restart.log"
    check '.processes | length == 2 and all(.file | endswith("restart.log"))'
    grep -v Using "$AWKWARD/jdk17-g1-restart.log" >headless.log
    read_log headless.log
    check '.processes | length == 2'
}

@test "a run that is appended many times counts each time" {
    for _ in {1..300}; do cat "$PLAIN"; done >many.log
    read_log many.log
    check '.processes | length == 300 and all(.pauses.count == 26)'
}

@test "the rotated files of two processes are not mixed" {
    split -n l/2 -d -a 1 "$G1" a.log.
    split -n l/2 -d -a 1 "$PLAIN" b.log.
    diff <(figures a.log.1 b.log.1 b.log.0 a.log.0) <(figures "$G1" "$PLAIN")
}

@test "processes that a wrapper names are told apart, whatever their runtimes" {
    local go=$AWKWARD/go126-new-fields.log serial=$AWKWARD/jdk21-serial-no-decorators.log
    paste -d '\n' <(sed 's/^/api-1  | /' "$PLAIN") <(sed 's/^/db-1   | /' "$serial") \
        <(sed 's/^/edge-1 | /' "$go") | grep . >compose.log
    diff <(figures compose.log) <(for log in "$PLAIN" "$serial" "$go"; do figures "$log"; done | jq -s add)
}

@test "--from and --to, as uptimes and as dates" {
    read_log --from 0.24s --to 340ms "$PLAIN"
    check 'p.collections.count == 6 and p.time.total.elapsed_ns == 100000000'
    lines_of "$AWKWARD/jdk17-g1-restart.log" 1 8 >dated.log
    TZ=XXX-2 read_log --from 2027-01-02T09:07:23.178Z --to '2027-01-02 11:07:23.210' dated.log
    check 'p.collections.count == 3 and p.pauses.max_ns == 21765000'
    refuses "it has no dates" --from 2027-01-02 "$PLAIN"
    refuses "no time stamps" --to 1s "$AWKWARD/jdk21-serial-no-decorators.log"
    refuses "is not a date" --from 2027-13-02 "$PLAIN"
    refuses "must come before" --from 2s --to 1s "$PLAIN"
}

@test "--follow goes on across renaming and truncation, and reports on SIGUSR1 and Ctrl-C" {
    lines_of "$PLAIN" 1 4 >gc.log
    "$GCSTATS" read --follow -o report.txt --json report.json --csv rows.csv gc.log 3>&- &
    reader=$!
    wait_until has_rows 3
    lines_of "$PLAIN" 5 8 >>gc.log
    mv gc.log gc.log.0
    lines_of "$PLAIN" 9 12 >gc.log
    wait_until has_rows 11
    kill -USR1 "$reader"
    wait_until grep -q "young  *11 " report.txt
    lines_of "$PLAIN" 13 '$' >gc.log
    stop_reader INT
    diff <(jq -S '.processes | map(del(.file))' report.json) <(figures "$PLAIN")
}

@test "--follow takes an empty file, and JDK 8's new names" {
    touch gc.log.0.current
    "$GCSTATS" read -q --follow --json report.json --csv rows.csv gc.log.0.current 3>&- &
    reader=$!
    lines_of "$PLAIN" 1 4 >>gc.log.0.current
    wait_until has_rows 3
    touch -d '1 minute ago' gc.log.0.current
    mv gc.log.0.current gc.log.0
    lines_of "$PLAIN" 5 9 >gc.log.1.current
    stop_reader TERM
    check 'p.collections.count == 8'
}

@test "a pipe that stays open shows its events, and Ctrl-C gives the report" {
    mkfifo pipe
    "$GCSTATS" read -v -o report.txt --json report.json --csv rows.csv pipe 3>&- &
    reader=$!
    exec {writer}>pipe
    lines_of "$PLAIN" 1 6 >&"$writer"
    wait_until has_rows 5
    stop_reader INT
    check 'p.collections.count == 5'
}

@test "a long read shows its progress on a terminal, and wipes it" {
    need script
    mkfifo pipe
    script -qfec "$(printf '%q read pipe' "$GCSTATS")" screen >script.out </dev/null 3>&- &
    reader=$!
    exec {writer}>pipe
    cat "$PLAIN" >&"$writer"
    shows_progress() { echo waiting >&"$writer" && grep -q $'\rpipe\e\\[K' screen; }
    wait_until shows_progress
    exec {writer}>&-
    wait "$reader"
    reader=
    grep -q $'\r\e\\[K.*jvm' screen
}

@test "a lone pipe needs no temporary folder" {
    TMPDIR=absent reads_as "$G1" - < <(cat "$G1")
}

@test "a log with no collections is a normal report" {
    read_log "$AWKWARD/jdk8-parallel-no-collections.log"
    check 'p | .collections.count == 0 and .collector == "Parallel" and .complete'
}

@test "what is no log is refused, by name and cause" {
    touch empty.log
    echo "GC stands for garbage collection" >prose.txt
    gzip <"$G1" | head -c 900 >damaged.gz
    mkdir folder
    refuses "absent.log: No such file" absent.log
    refuses "empty.log: it is empty" empty.log
    refuses "standard input: it is empty" - < <(true)
    refuses "prose.txt: it is not a GC log" "$G1" prose.txt
    refuses "damaged.gz: it is a damaged archive" damaged.gz
    refuses "folder: it holds no GC log" folder
    refuses "gcstats: cannot read $GCSTATS" "$GCSTATS"
}

@test "a compressed log with any byte changed is refused" {
    local offset
    gzip -n <"$PLAIN" >whole.gz
    for offset in {60..400..20}; do
        cp whole.gz damaged.gz
        od -An -tu1 -j "$offset" -N 1 whole.gz | awk '{ printf "%c", $1 % 100 + 1 }' |
            dd of=damaged.gz bs=1 seek="$offset" conv=notrunc status=none
        refuses "damaged.gz: it is a damaged archive" damaged.gz
    done
}

@test "lines that were not understood are counted, with the first one's number" {
    sed '7s/ms$/ parsecs/; 9s/Young/Sideways/' "$PLAIN" >odd.log
    sed 's/^/web-1  | /' odd.log | gzip >odd.gz
    local log
    for log in odd.log odd.gz; do
        read_log "$log"
        check 'p.counters.lines_not_understood == 2'
        tr -s '\n ' ' ' <report.txt | grep "2 lines look like GC events.* line 7 of $log"
    done
}

@test "input past a limit is refused" {
    { cat "$PLAIN" && head -c 5000000 /dev/zero | tr '\0' x; } >wide.log
    refuses "a line longer than the limit of 4 MiB" wide.log
    seq 200 | sed 's/.*/GC(&) Pause Young (Cause &) 6M->1M(23M) 1.000ms/' >causes.log
    refuses "causes.log: a run has more than the limit of 128 causes" causes.log
    seq 10001 | sed 's/.*/Using G1/' >runs.log
    refuses "more runs than the limit of 10000" runs.log
    gzip <"$PLAIN" >one.gz
    tar czf two.tgz one.gz
    tar czf deep.tgz two.tgz
    refuses "packed more deeply" deep.tgz
}

@test "an output that is also an input is refused, and left as it was" {
    mkdir logs
    cp "$PLAIN" logs/gc.log
    refuses "an output would be written over it" --json logs/gc.log logs/gc.log
    refuses "an output would be written over it" --csv logs/gc.log logs
    # shellcheck disable=SC2094 # that is the point
    refuses "an output would be written over it" -o logs/gc.log - <logs/gc.log
    cmp "$PLAIN" logs/gc.log
    "$GCSTATS" read -q --json logs/report.json logs
}
