# For tests that build programs against libgcstats.

# embed NAME SOURCE [FLAG...]: builds a program of tests/programs/library on the static library.
embed() {
    compile_c "$1" "$PROGRAMS/library/$2" -I"$ROOT/include" "$BUILD/lib/libgcstats.a" "${@:3}"
}
