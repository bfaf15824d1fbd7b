# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"
# shellcheck source=../../tests/support/go.bash
source "$ROOT/tests/support/go.bash"

# tuned_row RUNTIME COMMAND...: the line that tune prints, run without gcstats, against the default.
tuned_row() {
    local what="tune: binary trees in $1"
    shift
    "$GCSTATS" tune --time 20s -o tuned.txt --json tuned.json "$@" 2>errors
    if [[ $(jq -r .conclusion tuned.json) != winner ]]; then
        row "$what" default "no winner" "0.80 x"
        return
    fi
    measure 7 sh -c "$*" ::: sh -c "$(tail -n 1 tuned.txt)"
    ratio_row "$what" default "0.80 x"
    row "  $(jq -r '.best.env | to_entries | map("\(.key)=\(.value)") | join(" ")' tuned.json)" \
        "wall time, as tune confirmed it" "$(printf '%.3f x' "$(jq '.comparisons[0].ratio' tuned.json)")" ""
}

PATH=$RUNTIMES/go-1.26/bin:$RUNTIMES/ocaml-5.3/bin:$PATH
export OCAMLLIB=$RUNTIMES/ocaml-5.3/lib/ocaml

if have "tune: go" go; then
    go_offline "$PWD/settings"
    cat >trees.go <<'GO'
package main
type tree struct{ left, right *tree }
func grow(d int) *tree { if d == 0 { return &tree{} }; return &tree{grow(d - 1), grow(d - 1)} }
func main() { kept := grow(16); for i := 0; i < 300; i++ { kept.left.left = grow(14) } }
GO
    go build -o go-trees trees.go
    tuned_row Go ./go-trees
fi

if have "tune: ocaml" ocamlopt; then
    cat >trees.ml <<'OCAML'
type tree = Leaf | Node of tree * tree
let rec grow d = if d = 0 then Leaf else Node (grow (d - 1), grow (d - 1))
let () = for _ = 1 to 200 do ignore (Sys.opaque_identity (grow 17)) done
OCAML
    ocamlopt trees.ml -o ocaml-trees
    tuned_row OCaml ./ocaml-trees
fi

if have "tune: node" node; then
    echo 'const grow = (d) => (d ? [grow(d - 1), grow(d - 1)] : null);
          for (let i = 0; i < 60; i++) grow(17);' >trees.js
    tuned_row Node node trees.js
fi

if have "tune: guile" guile; then
    echo '(define (grow d) (if (zero? d) #f (cons (grow (1- d)) (grow (1- d)))))
          (do ((i 0 (1+ i))) ((= i 300)) (grow 15))' >trees.scm
    export XDG_CACHE_HOME=$PWD/cache
    guile trees.scm 2>errors
    tuned_row Guile guile trees.scm
fi

if have "tune: ruby" ruby; then
    "$GCSTATS" tune -q --json tuned.json ruby --disable-gems -e 'i = 0; i += 1 while i < 20_000_000' 2>errors
    row "tune: a Ruby loop that does not allocate" "" "$(jq -r .conclusion tuned.json)" "keep default"
fi
