# shellcheck shell=bash source=../common.sh
source "$ROOT/bench/common.sh"

echo 'GC::Profiler.enable; at_exit { GC::Profiler.report }' >profiler.rb

for ruby in ruby "$RUNTIMES"/ruby-{3.4,4.0}/bin/ruby; do
    have ruby "$ruby" || continue
    name="ruby $("$ruby" -e 'print RUBY_VERSION')"
    library=$("$ruby" -e 'print RbConfig::CONFIG["rubylibdir"]')
    rdoc=(-r rdoc/rdoc -e 'RDoc::RDoc.new.document(ARGV)' --
        --quiet --dry-run --ri "$library"/{optparse,fileutils,pp}.rb)
    overhead "$name: RDoc on three library files" 11 "$ruby" "${rdoc[@]}"
    instead_of GC::Profiler 11 "$ruby" -r ./profiler.rb "${rdoc[@]}" ::: "$ruby" "${rdoc[@]}"
    worst_case "$name: a loop that only allocates" 7 "$ruby" -e '5_000_000.times { Object.new }'
done

if have "ruby: gc-hook lines" ruby; then
    log=$CACHE/gc-hook.log
    [[ -s $log ]] || {
        "$GCSTATS" --layout gc-hook -o lines ruby --disable-gems -e '300_000.times { [] }'
        # The lines of one run, over and over, numbered and timed as if it had gone on.
        awk '{ lines[NR] = substr($0, index($0, "]")) }
             END { for (i = 1; i <= 800000; i++)
                       printf "[%.6f:%4d%s\n", 1.7e9 + i / 100, i, lines[1 + i % NR] }' lines >"$log"
    }
    measure 5 grep -c minor "$log" ::: "$GCSTATS" read "$log"
    row "ruby: gc-hook lines" "grep -c, $(calculate '%.3g s' a)" \
        "$(calculate '%.0f MB/s' "$(stat -c %s "$log") / 1e6 / b")" "500 MB/s"
fi
