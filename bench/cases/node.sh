# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

# beside_trace WHAT ARGUMENT...: Node under gcstats, and then with its own trace.
beside_trace() {
    local what=$1
    shift
    overhead "node: $what" 21 node "$@"
    measure 21 node "$@" ::: node --trace-gc "$@"
    ratio_row "  the same with --trace-gc instead" alone ""
}

PATH=$RUNTIMES/node-24/bin:$PATH
if have node npm; then
    export npm_config_offline=true npm_config_update_notifier=false npm_config_cache=$PWD/cache
    npm=$(realpath "$(command -v npm)")
    beside_trace "npm lists its own dependencies" "$npm" ls --global --all
    beside_trace "a loop that only allocates" "$PROGRAMS/node/churn.js" return 200
fi
