# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

# read_log OPTION: 100 MB of the lines of one run, over and over, timed as if it had gone on.
read_log() {
    local log=$CACHE/node$1.log
    [[ -s $log ]] || node --trace-gc "$1" "$PROGRAMS/node/churn.js" | grep ' ms: ' |
        awk '{ isolate = $1; lines[NR] = substr($0, index($0, " ms: ")) }
             END { for (i = 1; size < 1e8; i++) {
                       size += length(line = sprintf("%s %8d%s", isolate, i * 50, lines[1 + i % NR]))
                       print line } }' >"$log"
    measure 5 grep -c ms: "$log" ::: "$GCSTATS" read "$log"
    row "node: a $1 log" "grep -c, $(calculate '%.3g s' a)" \
        "$(calculate '%.0f MB/s' "$(stat -c %s "$log") / 1e6 / b")" "500 MB/s"
}

PATH=$RUNTIMES/node-24/bin:$PATH
if have node npm; then
    export npm_config_offline=true npm_config_update_notifier=false npm_config_cache=$PWD/cache
    npm=$(realpath "$(command -v npm)")
    work=("$npm" ls --global --all)
    overhead "node: npm lists its own dependencies" 21 node "${work[@]}"
    instead_of --trace-gc 21 node --trace-gc "${work[@]}" ::: node "${work[@]}"
    worst_case "node: a loop that only allocates" 11 node "$PROGRAMS/node/churn.js" return 200
    read_log --trace-gc
    read_log --trace-gc-nvp
fi
