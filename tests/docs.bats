#!/usr/bin/env bats
load support/common

@test "docs: the tables of figures and runtimes are those of the code" {
    [[ $(<"$ROOT/docs/figures.md") == *"$("$BUILD/describe" figures)"* ]]
    [[ $(<"$ROOT/docs/runtimes.md") == *"$("$GCSTATS" runtimes --markdown)"* ]]
}

@test "docs: the commands in the usage and CI guides run" {
    need ruby
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```sh$/,/^```$/{/^```/d;p}' "$ROOT"/docs/{usage,comparing}.md >commands.sh
    PATH=$BUILD:$PATH bash -e commands.sh
    grep -q '^| allocated |' summary.md
    grep -q '^\[python ' gc.txt
}

@test "docs: every link leads to a file and a heading" {
    local page link file
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md "$ROOT"/docs/*/*.md; do
        while read -r link; do
            file=${link%%#*}
            file=${file:+$(dirname "$page")/$file}
            echo "$page: $link"
            [[ -e ${file:=$page} ]]
            [[ $link != *#* ]] || sed -n 's/^#* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -dc 'a-z0-9\n-' |
                grep -qx -- "${link#*#}"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d '])(')
    done
}
