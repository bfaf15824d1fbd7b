# For the tests and benchmarks that run Go.

# go_offline FOLDER: keeps the go command off the network, and its settings in FOLDER.
go_offline() {
    export GOPROXY=off GOTOOLCHAIN=local GOFLAGS='' CGO_ENABLED=0 CC=cc XDG_CONFIG_HOME=$1
    unset GOROOT GOGC GOMEMLIMIT GODEBUG
    mkdir -p "$1/go/telemetry"
    echo off >"$1/go/telemetry/mode"
}
