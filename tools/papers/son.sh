#!/bin/bash
# `mro` and `mlb` beside the best single A3 setting; see doc/son.md.
# Their defaults were chosen on maps and seeds from 501 up. A3 is tuned there too, over a grid.
scenarios=(roads hot_spot)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

# Usage: on_maps FIRST LAST TRACE ARGUMENT... Each map is run with the seed of its own number.
on_maps() {
    local map
    for map in $(seq "$1" "$2"); do
        sweep "$3" "${@:4}" "map=$map" --seed "$map" >/dev/null 2>"$3.txt" || { cat "$3.txt" >&2 && return 1; }
    done
}

# Usage: study NAME LABEL POLICY GRID COST ARGUMENT... GRID has the settings of A3, of which the one with
# the least COST is compared with POLICY.
study() {
    local grid best
    read -ra grid <<<"$4"
    on_maps 501 504 "$1_tuning" --policy a3 "${grid[@]}" "${@:6}"
    read -ra best < <(hosim query "$1_tuning.db" --csv "$(query_text best) ORDER BY $5 LIMIT 1" | tail -n 1)
    rm -f "$1".db* # it may hold another setting
    on_maps 1 "${MAPS:-20}" "$1" --policy a3 "${best[@]}" "${@:6}"
    # shellcheck disable=SC2086 # the policy comes with its settings
    on_maps 1 "${MAPS:-20}" "$1" --policy $3 "${@:6}"
    rows "$1" "${3%% *}" "label=$2" >"$1.tsv"
}

# Usage: fixed SHIFT LABEL. Holds the offsets that mro ended with, on the seed that taught them plus SHIFT.
fixed() {
    local map run
    rm -f "fixed_$1".db*
    for map in $(seq "${MAPS:-20}"); do
        run=$(hosim query roads_0.db --csv "SELECT run FROM runs WHERE policy = 'mro' AND seed = $map" | tail -n 1)
        hosim query roads_0.db last_offsets --run "$run" --csv >"offsets_$map.csv"
        sweep "fixed_$1" "map=$map" --seed $((map + $1)) --policy a3 policy.a3.offset_db=-1
        sweep "fixed_$1" "map=$map" --seed $((map + $1)) --policy mro policy.mro.stop_s=0 "offsets.path=offsets_$map.csv"
    done
    rows "fixed_$1" mro "label=$2" >"fixed_$1.tsv"
}

settled=(duration_s=360 simulation.warmup_s=240)

# Usage: roads TTT_MS. Below an offset of -1 the two leads add up to less than 0, and a UE at rest bounces.
roads() {
    study "roads_$1" "Time-to-trigger $1 ms" "mro policy.mro.ttt_ms=$1" "policy.a3.offset_db=-1:6:1 policy.a3.ttt_ms=$1" \
        failures "${settled[@]}"
}

roads_and_fixed() {
    roads 0
    fixed 0 'Offsets of the first row, fixed'
    fixed 100 'The same, on another seed'
}

spawn roads_and_fixed
spawn study roads_cho 'CHO' "mro policy.mro.offset_db=-10" "policy.a3.offset_db=-10,-7,-4 handover.execute_offset_db=0:3:1" \
    failures "${settled[@]}" handover.kind=conditional
spawn roads 160
scenario=$(scenario_path hot_spot)
spawn study hot_spot 'Basic handover' mlb "policy.a3.offset_db=-1:5:2 policy.a3.ttt_ms=0,160,640" '-p5_mbps' simulation.warmup_s=40
spawn study hot_spot_cho 'CHO' mlb "policy.a3.offset_db=-4 handover.execute_offset_db=0:6:2" '-p5_mbps' \
    simulation.warmup_s=40 handover.kind=conditional
collect

publish son.md mro {roads_0,roads_160,roads_cho,fixed_0,fixed_100}.tsv
publish son.md mlb {hot_spot,hot_spot_cho}.tsv
printf '\nThe tables are in %s.\n' "$PWD"
