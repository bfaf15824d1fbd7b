# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

costs=$("$BUILD/bench/recording_cost")
row "libgcstats: recording an allocation" "a bump allocator" "+${costs% *} ns" "+1 ns"
row "libgcstats: recording a collection" "its four clock reads" "+${costs#* } ns" "+100 ns"
costs=$("$GCSTATS" -q "$BUILD/bench/recording_cost")
row "libgcstats: a collection, under gcstats" "its four clock reads" "+${costs#* } ns" ""

trees=$BUILD/examples/binary-trees
measure 31 "$trees-disabled" 18 ::: "$trees" 18
ratio_row "libgcstats: the example collector" "compiled out" "1.01 x"
overhead "libgcstats: the example, under gcstats" 15 "$trees" 18
