#!/usr/bin/env bash
# Usage: tests/suites/go.sh [PACKAGE...]
#
# Runs packages of Go's standard library tests alone and under gcstats, and shows each case whose
# result differs. It takes minutes, so it is not part of CI. None of the usual ones needs a network.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
gcstats=$(realpath "${GCSTATS_BUILD:-$root/build}/gcstats")
PATH=${GCSTATS_RUNTIMES:-$HOME/.cache/gcstats/runtimes}/go-1.26/bin:$PATH
packages=("$@")
((${#packages[@]} > 0)) || packages=(os/exec os/signal runtime/debug sync weak)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# shellcheck source=../support/go.bash
source "$root/tests/support/go.bash"
go_offline "$scratch/settings"

# results NAME [WRAPPER...]: leaves a line for each case in NAME.
results() {
    local name=$1
    shift
    # Cases that fail alone must not end the comparison.
    "$@" go test -short -count=1 -vet=off -json "${packages[@]}" >"$name.json" </dev/null || true
    jq -r 'select(.Action | IN("pass", "fail", "skip")) | "\(.Package) \(.Test) \(.Action)"' \
        "$name.json" | sort >"$name"
    [[ -s $name ]]
}

results alone
results observed "$gcstats" -q --json report.json
diff alone observed
echo "$(wc -l <alone) cases, $(grep -c ' pass$' alone) passed, the same under gcstats," \
    "which observed $(jq '[.processes[] | select(.observed)] | length' report.json) processes"
