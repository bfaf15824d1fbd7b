# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../../tests/support/go.bash
source "$ROOT/tests/support/go.bash"

PATH=$RUNTIMES/go-1.26/bin:$PATH
if have go gofmt; then
    go_offline "$PWD/settings"
    work=(gofmt -l "$(go env GOROOT)/src/net")
    overhead "go: gofmt of the net packages" 21 "${work[@]}"
    measure 21 env GODEBUG=gctrace=1 "${work[@]}" ::: env "$GCSTATS" "${work[@]}"
    ratio_row "go: the same" "GODEBUG=gctrace=1" "1.00 x"
fi
