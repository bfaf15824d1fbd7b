# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

# Each version's own compiler, on part of its own library.
for version in 5.3 4.14; do
    export OCAML_PREFIX=$RUNTIMES/ocaml-$version
    export OCAMLLIB=$OCAML_PREFIX/lib/ocaml PATH=$OCAML_PREFIX/bin:$PATH
    have "ocaml $version" "$OCAML_PREFIX/bin/ocamlopt.opt" || continue
    sources=()
    for module in camlinternalFormat format scanf list map set hashtbl; do
        cp "$OCAMLLIB/$module.ml" "copy_$module.ml"
        sources+=("copy_$module.ml")
    done
    overhead "ocaml $version: ocamlopt on its library" 11 ocamlopt.opt -w -a -c "${sources[@]}"

    cp "$PROGRAMS"/ocaml/{work,cases}.ml .
    ocamlopt -I +unix unix.cmxa work.ml cases.ml -o cases
    export OCAMLRUNPARAM=s=4k
    worst_case "ocaml $version: a bare loop at s=4k" 7 ./cases flood
    if [[ $version == 5.* ]]; then
        # The least that olly costs, before it has read anything.
        measure 7 env OCAML_RUNTIME_EVENTS_START=1 ./cases flood ::: "$GCSTATS" ./cases flood
        ratio_row "  the same" "events on, unread" ""
    fi
    unset OCAMLRUNPARAM
done
