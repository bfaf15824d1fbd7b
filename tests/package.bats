#!/usr/bin/env bats
load support/common

setup_file() {
    cmake --install "$BUILD" --prefix "$BATS_FILE_TMPDIR/first" >/dev/null
    mv "$BATS_FILE_TMPDIR/first" "$BATS_FILE_TMPDIR/moved"
    export TREE=$BATS_FILE_TMPDIR/moved
}

# complete_in_bash WORD...: what the last word completes to.
complete_in_bash() {
    # shellcheck disable=SC2016 # for the inner shell
    bash -c 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _gcstats; echo "${COMPREPLY[*]}"' \
        "$TREE/share/bash-completion/completions/gcstats" gcstats "$@"
}

@test "package: an installed tree works after it is moved, with its own files" {
    need chezscheme
    # shellcheck disable=SC2016 # for the shell that Chez starts
    echo '(system "cat /proc/$PPID/maps")' >maps.ss
    "$TREE/bin/gcstats" -q --json report.json chezscheme --script maps.ss >maps
    check 'p.complete'
    grep -q "$TREE/lib/gcstats/probes/chez.so" maps
    run -1 grep -F "$BUILD" maps
}

@test "package: each command's manual page has each of its options" {
    local command page option
    for command in run read attach compare tune runtimes; do
        page=$TREE/share/man/man1/gcstats-$command.1
        for option in $("$GCSTATS" "$command" --help | grep -oE '^ +(-., )? *--[a-z-]+' | grep -oE -- '--.*'); do
            sed 's/\\-/-/g' "${page/-run.1/.1}" | grep -qF -- "$option"
        done
        [[ -n $option ]]
    done
}

@test "package: completion in bash" {
    [[ $(complete_in_bash --prom) == --prometheus ]]
    [[ $(complete_in_bash tune --go) == --goal ]]
    [[ $(complete_in_bash read --layout ol) == "olly olly-json" ]]
    [[ $(complete_in_bash -o out --budget = bytes.max_r) == bytes.max_rss ]]
    [[ " $(complete_in_bash runti) " == *" runtimes "* ]]
    [[ -z $(complete_in_bash ruby --prom) ]]
    need shellcheck
    shellcheck --shell=bash "$TREE/share/bash-completion/completions/gcstats"
}

@test "package: completion in fish and zsh" {
    need fish zsh
    [[ $(fish --no-config -c "source $TREE/share/fish/vendor_completions.d/gcstats.fish
        complete -C 'gcstats tune --goal p'") == pause* ]]
    # zsh completes only on a terminal.
    zsh -f -c "zmodload zsh/zpty; zpty shell zsh -f -i
        zpty -w shell 'fpath=($TREE/share/zsh/vendor-completions \$fpath); autoload compinit; compinit -u -D; gcstats() { echo got \$@; exit }'
        zpty -w shell \$'gcstats tune --goa\\tpa\\t'
        zpty -r shell" | grep -q 'got tune --goal=pause'
}
