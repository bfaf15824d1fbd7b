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
    measure 11 "$ruby" "${rdoc[@]}" ::: "$ruby" -r ./profiler.rb "${rdoc[@]}"
    ratio_row "$name: the same with GC::Profiler" alone ""
    overhead "$name: a loop that only allocates" 11 "$ruby" -e '5_000_000.times { Object.new }'
done
