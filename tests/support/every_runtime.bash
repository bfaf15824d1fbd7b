# A Makefile that starts eleven runtimes, mostly by way of their own tools.

export EVERY_RUNTIME='["boehm","chez","dotnet","ghc","go","jvm","ocaml","python","racket","ruby","v8"]'

write_polyglot_makefile() {
    need chezscheme ghc guile java node racket ruby
    use_runtime go-1.26
    use_runtime ocaml-5.3
    use_runtime dotnet-10
    cat >Makefile <<MAKE
export DOTNET_CLI_TELEMETRY_OPTOUT = 1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT = 1
all:
	-guile -c '(display 1)'
	-chezscheme --script $PROGRAMS/chez/allocate.ss 1
	-$RUNTIMES/dotnet-10/lib/dotnet/dotnet $(echo "$RUNTIMES"/dotnet-10/lib/dotnet/sdk/*/Roslyn/bincore/csc.dll) -version
	-ghc --numeric-version
	-(sleep 0.5; echo 'package main') | $(realpath "$(command -v gofmt)")
	-java -Xshare:auto -XX:TieredStopAtLevel=1 --dry-run -m jdk.compiler/com.sun.tools.javac.Main
	-$(realpath "$(command -v ocamlc.opt)") -version
	-/usr/bin/python3 -c 'print(3)'
	-racket -n
	-ruby --disable-gems -e 'p 4'
	-node -p 5
MAKE
    export MAKEFLAGS=-s MAKELEVEL=0
}

check_every_runtime_is_whole() {
    check "([.processes[] | select(.complete) | .runtime] | unique) == $EVERY_RUNTIME"
    check_consistent
}
