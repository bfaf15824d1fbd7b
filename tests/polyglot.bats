#!/usr/bin/env bats
load support/common
load support/every_runtime

@test "polyglot: one make that starts eleven runtimes gives one table with them all" {
    write_polyglot_makefile
    check_invisible make
    [[ ! -s observed.err ]]
    check_every_runtime_is_whole
    sed -n '/ pid  *runtime /,/^$/p' report.txt | awk 'NR > 1 && NF { print $2 }' | jq -R >truth.json
    # shellcheck disable=SC2016 # jq's variable
    check '($truth | unique) == '"$EVERY_RUNTIME"
}
