#!/usr/bin/env bats
load support/common

teardown() {
    ((${#SERVERS[@]} == 0)) || kill "${SERVERS[@]}"
}

# address_in LOG: where a server that chose its own port says that it listens.
address_in() {
    wait_until grep -s -m 1 'msg="Listening on"' "$1" | grep -oE '127\.0\.0\.1:[0-9]+'
}

# documented_query NAME: the line after "# NAME" in the manual.
documented_query() {
    grep -A 1 -x "# $1" "$ROOT/docs/outputs.md" | tail -n 1
}

query() {
    promtool query instant -o json "http://$ADDRESS" "$1" | jq -e '.[0].value[1] | tonumber'
}

query_is() {
    [[ $(query "$1" 2>/dev/null) == "$2" ]]
}

# jvm_log FROM TO MILLISECONDS: a pause of that length at the end of each second.
jvm_log() {
    local second
    for ((second = $1; second <= $2; second++)); do
        echo "[$second.000s][info][gc] GC($second) Pause Young (Allocation Failure) 8M->1M(64M) $3.000ms"
    done
}

@test "prometheus: the file is replaced whole while the program runs" {
    need chezscheme promtool
    echo '(collect 0) (get-line (console-input-port)) (collect 0)' >waiter.ss
    mkdir metrics
    mkfifo input
    "$GCSTATS" -q --prometheus metrics/web.prom chezscheme --script waiter.ss <input 3>&- &
    exec 8>input
    wait_until grep -qs 'collections_total{program="web",runtime="chez",kind="gen 0"} 1' metrics/web.prom
    exec 9<metrics/web.prom
    exec 8>&-
    wait $!
    grep -q 'kind="gen 0"} 2' metrics/web.prom
    grep -q 'collections_total.*kind="gen 0"} 1' <&9
    promtool check metrics <metrics/web.prom
    [[ $(ls -A metrics) == web.prom && $(stat -c %a metrics/web.prom) == "$(stat -c %a waiter.ss)" ]]
}

@test "prometheus: node_exporter and Prometheus scrape two runs, and the manual's queries are right" {
    need prometheus prometheus-node-exporter promtool
    mkdir metrics
    jvm_log 1 1 4 | tee web.log >batch.log
    "$GCSTATS" read -q --prometheus metrics/web.prom web.log
    "$GCSTATS" read -q --prometheus metrics/batch.prom batch.log
    prometheus-node-exporter --web.listen-address=127.0.0.1:0 --collector.disable-defaults \
        --collector.textfile --collector.textfile.directory=metrics 2>exporter.log 3>&- &
    SERVERS=($!)
    ADDRESS=$(address_in exporter.log)
    echo "{global: {scrape_interval: 1s}, scrape_configs:
           [{job_name: node, static_configs: [{targets: ['$ADDRESS']}]}]}" >config.yml
    prometheus --config.file=config.yml --storage.tsdb.path=data \
        --web.listen-address=127.0.0.1:0 2>prometheus.log 3>&- &
    SERVERS+=($!)
    ADDRESS=$(address_in prometheus.log)
    wait_until query_is 'sum(gcstats_collections_total)' 2
    wait_until query_is node_textfile_scrape_error 0

    # 200 more seconds, with 180 pauses of 4 ms and 20 of 80 ms. The p99 is 9/10 of the way through
    # the bucket from 50 to 100 ms.
    jvm_log 2 181 4 >>web.log
    jvm_log 2 21 80 >>batch.log
    "$GCSTATS" read -q --prometheus metrics/web.prom web.log
    "$GCSTATS" read -q --prometheus metrics/batch.prom batch.log
    wait_until query_is 'sum(gcstats_collections_total)' 202
    # From zero, Prometheus cannot extrapolate as it does from more, so the rates are near, not equal.
    echo "[$(query "$(documented_query 'The 99th percentile of pauses')"),
           $(query "$(documented_query 'The share of time paused')")]" >report.json
    check 'near(.[0]; 0.095; 0.01) and near(.[1]; (180 * 0.004 + 20 * 0.080) / 200; 0.02)'
}
