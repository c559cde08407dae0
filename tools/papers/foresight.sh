#!/bin/bash
# `foresight` beside each scenario's baseline, `rate` and `hindsight`; see doc/policies.md.
# Prices, leads and rescue margins were chosen on seeds from 501 up, and on other maps than these.
scenarios=(papers/uav papers/dense roads street_grid)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

seeds=${SEEDS:-5}

# Usage: judge TRACE LABEL MODEL ARGUMENT...
judge() {
    sweep "$1" "${@:4}" --seeds "$seeds" --policy a3,foresight,rate,hindsight "policy.foresight.model=$3.model" \
        "policy.rate.lead_mbps=$leads" "policy.rate.filter_ms=$filters" "policy.hindsight.price_mbit=$prices" \
        policy.hindsight.no_data_mbit_per_s=0 policy.hindsight.ping_pong_mbit=0
    rows "$1" drones "label=$2" >"$1.tsv"
}

# Usage: fly NAME LABEL PRICE_MBIT RESCUE_DB NAME=VALUE... Trains and judges, and does both again with measurement error
# and link failure, where only handovers have a price, as for `rate`. The model has seen only the first of `maps`.
fly() {
    local name world rescue map noisy
    for noisy in '' noisy; do
        name=$1${noisy:+_noisy} world=("${@:5}") rescue=()
        if [ -n "$noisy" ]; then
            world+=(measurement.error_db=2 link_failure.enabled=true)
            rescue=("policy.foresight."{"rescue_db=$4",no_data_mbit_per_s=0,ping_pong_mbit=0} "policy.rate.rescue_db=$4")
        fi
        train "$name" --policy foresight "policy.foresight.price_mbit=$3" "${world[@]}" "${rescue[@]:0:3}" \
            ${maps:+"simulation.map_seed=${maps[0]}"}
        judge "$name" "$2${noisy:+, noisy}" "$name" "${world[@]}" "${rescue[@]}" ${maps:+"simulation.map_seed=${maps[0]}"}
        for map in "${maps[@]:1}"; do
            judge "${name}_moved" "That model on another map${noisy:+, noisy}" "$name" "${world[@]}" "${rescue[@]}" \
                "simulation.map_seed=$map"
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
            --seeds $((2 * seeds))
        rows "$1_$map" ground "label=\`$1\`, map $map" >"$1_$map.tsv"
    done
}

# The dense scenario has the error and link failure already, and each seed is another map.
# RSS is tuned as in dense.sh.
dense() {
    local tuned
    scenario=$(scenario_path papers/dense)
    keep rss.txt hosim tune "$scenario" --policy rss policy.rss.offset_db=0:6 policy.rss.ttt_ms=0:600 \
        simulation.duration_s=25 --minimise 'failures + 0.1 * handovers' --trials 12 --fresh-seeds 2 --arguments -o tune_rss.db
    mapfile -t tuned <rss.txt
    train dense --policy foresight policy.foresight.price_mbit=20 simulation.duration_s=25
    sweep dense simulation.duration_s=65 --policy rss,foresight,hindsight policy.foresight.model=dense.model "${tuned[@]}" \
        --seeds "$seeds"
    rows dense ground "label=\`papers/dense\`" >dense.tsv
}

maps=() leads=4,8,12 filters=1200,2400 prices=20
spawn fly paper 'Paper, filed route' 20 -6 profile=paper
spawn fly paper_unfiled 'Paper' 20 -6 profile=paper files_route=false
leads=16:28:4 filters=0,150 prices=10,19
spawn fly sound 'Sound' 19 0 profile=sound files_route=false
leads=32,36,48 prices=40 maps=(11 12)
spawn fly map 'Sound, filed route and map' 40 0 profile=sound repeatable=0.8
spawn dense
spawn drive roads
spawn drive street_grid
collect

publish policies.md ground {roads,street_grid}_{11,12}.tsv dense.tsv
publish policies.md drones {paper,paper_unfiled,sound,map}{,_noisy}.tsv map{,_noisy}_moved.tsv
for table in *.tsv; do report "${table%.tsv}.db"; done
printf '\nThe tables are in %s.\n' "$PWD"
