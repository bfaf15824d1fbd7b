#!/usr/bin/env bats
# Slips on the command line, none of which may cost a file.
load support/common

@test "mistakes: an option without its FILE does not take the next option for it" {
    run -125 "$GCSTATS" --json -- touch started
    [[ $output == "gcstats: --json needs its FILE before --" ]]
    run -125 "$GCSTATS" -o -v touch started
    run -125 "$GCSTATS" compare --markdown --json true true
    [[ ! -e started && ! -e ./-- && ! -e ./-v && ! -e ./--json ]]
    "$GCSTATS" -q --json=-odd true
    [[ -s ./-odd ]]
}

@test "mistakes: an output never replaces a program" {
    printf '#!/bin/sh\n"$@"\n' >wrapper
    cp /bin/true binary
    cksum wrapper binary >before
    run -125 "$GCSTATS" --html ./wrapper true
    [[ $output == *"./wrapper, which is a program" ]]
    run -125 "$GCSTATS" --prometheus binary true
    run -125 "$GCSTATS" tune --json wrapper true
    cksum wrapper binary | diff - before
}

@test "mistakes: an output never replaces a file that the command is given" {
    echo true >script
    run -125 "$GCSTATS" -o script sh ./script
    [[ $output == "gcstats: ./script is both an input and an output" ]]
    run -125 "$GCSTATS" tune --json script sh script
    [[ $(<script) == true ]]
    "$GCSTATS" -q --csv new.csv test -e new.csv
}

@test "mistakes: a word that is no program gets a hint" {
    echo text >gc.log
    run -127 "$GCSTATS" gc.log
    [[ $output == *"if it is a log, use "?"gcstats read"? ]]
    run -126 "$GCSTATS" ./gc.log
    [[ $output == *"gcstats read"? ]]
    run -127 "$GCSTATS" -v attach 1
    [[ $output == *"put options after "?"gcstats attach"? ]]
    run -127 "$GCSTATS" GOGC=400 true
    [[ $output == *"put variables before"* ]]
    run -127 "$GCSTATS" 'echo a=b'
    [[ $output == *"without quotes"* ]]
}

@test "mistakes: a recording is not poured onto a terminal" {
    need script
    run -125 script -qec "'$GCSTATS' --record - touch started" screen </dev/null
    [[ $output == *"not text"* && ! -e started ]]
}

@test "mistakes: a bad option is named" {
    run -125 "$GCSTATS" --all=3 true
    [[ $output == "gcstats: --all takes no value" ]]
    run -125 "$GCSTATS" --all -zq true
    [[ $output == *"unknown option -z;"* ]]
    run -125 "$GCSTATS" read file --nonsense=1
    [[ $output == *"unknown option --nonsense=1;"* ]]
}

@test "mistakes: an option without its FILE does not take the first of several logs for it" {
    local first
    cp "$FIXTURES/go/go1.26.log" gc.log.1
    for first in gc.log gc.log.0; do
        cp gc.log.1 "$first"
        run -125 "$GCSTATS" read --json "$first" gc.log.1
        [[ $output == "gcstats: $first looks like a log,"* ]]
        cmp "$first" gc.log.1
    done
    echo earlier | tee report.log >gc.log.json
    "$GCSTATS" read -o report.log --json gc.log.json gc.log
    jq -e .processes gc.log.json
}
