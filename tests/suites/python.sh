#!/usr/bin/env bash
# Usage: tests/suites/python.sh [PYTHON [SUITE...]]
#
# Runs suites of CPython's own test package alone and under gcstats, and shows each case whose
# result differs. It takes minutes, so it is not part of CI. No suite is allowed the network.
set -euo pipefail

gcstats=$(realpath "${GCSTATS_BUILD:-$(dirname "$0")/../../build}/gcstats")
python=$("${1:-python3}" -c 'import sys; print(sys.executable)')
suites=("${@:2}")
((${#suites[@]} > 0)) || suites=(test_gc test_signal test_subprocess)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# results NAME [WRAPPER...]: leaves a line for each case in NAME.
results() {
    local name=$1
    shift
    # Cases that fail alone must not end the comparison.
    "$@" "$python" -m test --use none --junit-xml "$name.xml" "${suites[@]}" \
        >"$name.log" 2>&1 </dev/null || true
    [[ -s $name.xml ]] || {
        cat "$name.log" >&2
        exit 1
    }
    "$python" -c '
import sys
from xml.etree import ElementTree
for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    outcomes = [part.tag for part in case if not part.tag.startswith("system-")]
    print(case.get("name"), *outcomes or ["passed"])' "$name.xml" | sort >"$name"
}

results alone
results observed "$gcstats" -q --json report.json
diff alone observed
echo "$(wc -l <alone) cases, $(grep -c ' passed$' alone) passed, the same under gcstats," \
    "which observed $(jq '[.processes[] | select(.observed)] | length' report.json) processes"
