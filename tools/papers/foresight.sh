#!/bin/bash
# `foresight` beside each scenario's baseline, `rate` and `hindsight`; see doc/policies.md.
# Prices, leads and rescue margins were chosen on seeds from 501 up, and on other maps than these.
scenarios=(papers/uav papers/dense roads street_grid)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

study() { sweep "$@" --seeds "${SEEDS:-5}" >/dev/null; }

# Usage: judge TRACE MODEL ARGUMENT...
judge() {
    study "$1" "${@:3}" --policy "$baseline,foresight,rate,hindsight" "policy.foresight.model=$2.model" \
        "policy.rate.lead_mbps=$leads" "policy.rate.filter_ms=$filters" "policy.hindsight.price_mbit=$prices" \
        policy.hindsight.no_data_mbit_per_s=0 policy.hindsight.ping_pong_mbit=0
    printf '\n== %s ==\n' "$1"
    hosim compare "$1.db" handovers failures ping_pongs mean_rate_mbps '100 * outage_ratio AS outage_percent' \
        hindsight_share --baseline "$baseline" --where "policy <> 'rate'" | tee "$1.txt"
    show "$1" equal
    mv equal.csv "$1_equal.csv"
    report "$1.db"
}

# Usage: fly NAME PRICE_MBIT RESCUE_DB NAME=VALUE... Trains and judges, and does both again with
# measurement error and link failure, where only handovers have a price, as for `rate`. On each of `maps` but the first, the model is away from home.
fly() {
    local name world rescue map
    for name in "$1" "$1_noisy"; do
        world=("${@:4}") rescue=()
        if [ "$name" != "$1" ]; then
            world+=(measurement.error_db=2 link_failure.enabled=true)
            rescue=("policy.foresight."{"rescue_db=$3",no_data_mbit_per_s=0,ping_pong_mbit=0} "policy.rate.rescue_db=$3")
        fi
        train "$name" --policy foresight "policy.foresight.price_mbit=$2" "${world[@]}" "${rescue[@]:0:3}" \
            ${maps:+"simulation.map_seed=${maps[0]}"}
        judge "$name" "$name" "${world[@]}" "${rescue[@]}" ${maps:+"simulation.map_seed=${maps[0]}"}
        for map in "${maps[@]:1}"; do
            judge "${name}_moved" "$name" "${world[@]}" "${rescue[@]}" "simulation.map_seed=$map"
        done
    done
}

# Usage: drive SCENARIO. Trains on one map, and is judged there and on another, against an A3 that
# is tuned for each, for the least time without data.
drive() {
    local map tuned
    scenario=$(scenario_path "$1")
    train "$1" --policy foresight map=11
    for map in 11 12; do
        keep "a3_$1_$map.txt" hosim tune "$scenario" map=$map --policy a3 policy.a3.offset_db=-2:5 \
            policy.a3.hysteresis_db=0:3 policy.a3.ttt_ms=0,40,80,160 --minimise no_data_ratio --trials 30 \
            --arguments -o "tune_$1_$map.db"
        mapfile -t tuned <"a3_$1_$map.txt"
        sweep "$1_$map" map=$map --policy a3,foresight,hindsight "policy.foresight.model=$1.model" "${tuned[@]}" \
            --seeds $((2 * ${SEEDS:-5})) >/dev/null
        printf '\n== %s, map %s, with %s ==\n' "$1" $map "${tuned[*]}"
        hosim compare "$1_$map.db" '100 * no_data_ratio AS no_data_percent' failures handovers ping_pongs \
            mean_rate_mbps | tee "$1_$map.txt"
    done
}

drive roads
drive street_grid

scenario=$(scenario_path papers/uav) baseline=a3 maps=()
leads=4,8,12 filters=1200,2400 prices=20
fly paper 20 -6 profile=paper
fly paper_unfiled 20 -6 profile=paper files_route=false
leads=16:28:4 filters=0,150 prices=10,19
fly sound 19 0 profile=sound files_route=false
leads=32,36,48 prices=40 maps=(11 12)
fly map 40 0 profile=sound repeatable=0.8

# The dense scenario has the error and link failure already, and each seed is another map.
# RSS is tuned as in dense.sh.
scenario=$(scenario_path papers/dense) baseline=rss leads=30,45,60 filters=0 prices=10,20
minute=simulation.duration_s=65
keep rss.txt hosim tune "$scenario" --policy rss policy.rss.offset_db=0:6 policy.rss.ttt_ms=0:600 \
    simulation.duration_s=25 --minimise 'failures + 0.1 * handovers' --trials 12 --fresh-seeds 2 --arguments -o tune_rss.db
mapfile -t tuned <rss.txt
train dense --policy foresight policy.foresight.price_mbit=20 simulation.duration_s=25
judge dense dense $minute "${tuned[@]}"

study herd --policy rate policy.rate.lead_mbps=30 policy.rate.filter_ms=0 policy.rate.load_weight=0,1 simulation.duration_s=25
printf '\n== Weighing load for every UE ==\n'
hosim compare herd.db handovers failures ping_pongs mean_rate_mbps | tee herd.txt
report herd.db
printf '\nThe tables are in %s.\n' "$PWD"
