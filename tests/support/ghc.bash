# truth_from_summary FILE: the figures of the last +RTS -s summary in it become truth.json.
truth_from_summary() {
    tr -d ',()' <"$1" | awk '
        /bytes allocated in/ { row["allocated"] = $1; split("", counts) }
        /bytes copied/ { row["copied"] = $1 }
        /maximum residency/ { row["max_live"] = $1; row["majors"] = $5 }
        /maximum slop/ { row["max_slop"] = $1 }
        /total memory in use/ { row["mebibytes"] = $1 }
        $4 == "colls" { counts[$2] = $3 }
        $1 == "GC" && $2 == "time" { row["gc_cpu"] = $3 + 0; row["gc_elapsed"] = $4 + 0 }
        $1 == "CONC" { row["concurrent_cpu"] = $4 + 0 }
        END { for (name in row) printf "{\"%s\":%s}\n", name, row[name]
              for (name in counts) printf "{\"gen %s\":%s}\n", name, counts[name] }' |
        jq -s add >truth.json
}

check_against_summary() {
    check 'p.runtime == "ghc" and p.complete and majors == truth.majors'
    check '([p.collections.kinds[] | select(.count > 0) | {(.name): .count}] | add)
        == (truth | with_entries(select((.key | startswith("gen")) and .value > 0)))'
    check 'near(p.bytes.allocated; truth.allocated; 0.0001) and p.bytes.copied == truth.copied
        and p.bytes.max_live == truth.max_live and p.bytes.peak_memory == truth.mebibytes * 1048576'
    check 'near(p.time.gc.cpu_ns / 1e9; truth.gc_cpu; 0; 0.001)'
    check_consistent
}
