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

# Usage: study NAME POLICY GRID COST ARGUMENT... GRID has the settings of A3, of which the one with
# the least COST is compared with POLICY.
study() {
    local grid best
    read -ra grid <<<"$3"
    on_maps 501 504 "$1_tuning" --policy a3 "${grid[@]}" "${@:5}"
    read -ra best < <(hosim query "$1_tuning.db" --csv "$(query_text best) ORDER BY $4 LIMIT 1" | tail -n 1)
    rm -f "$1".db* # it may hold another setting
    on_maps 1 "${MAPS:-20}" "$1" --policy a3 "${best[@]}" "${@:5}"
    # shellcheck disable=SC2086 # the policy comes with its settings
    on_maps 1 "${MAPS:-20}" "$1" --policy $2 "${@:5}"
    printf '\n== %s: %s ==' "$1" "${best[*]}"
    show "$1" results
    mv results.csv "$1.csv"
}

settled=(duration_s=360 simulation.warmup_s=240)
for ttt in 0 160; do
    # Below an offset of -1 the two leads add up to less than 0, and a UE at rest bounces.
    study "roads_$ttt" "mro policy.mro.ttt_ms=$ttt" "policy.a3.offset_db=-1:6:1 policy.a3.ttt_ms=$ttt" failures "${settled[@]}"
done
study roads_cho "mro policy.mro.offset_db=-10" "policy.a3.offset_db=-10,-7,-4 handover.execute_offset_db=0:3:1" failures "${settled[@]}" handover.kind=conditional

# The offsets that mro ended with, held fixed: on the seed that taught them, and on another.
for shift in 0 100; do
    rm -f "fixed_$shift".db*
    for map in $(seq "${MAPS:-20}"); do
        run=$(hosim query roads_0.db --csv "SELECT run FROM runs WHERE policy = 'mro' AND seed = $map" | tail -n 1)
        hosim query roads_0.db last_offsets --run "$run" --csv >"offsets_$map.csv"
        sweep "fixed_$shift" "map=$map" --seed $((map + shift)) --policy a3 policy.a3.offset_db=-1 >/dev/null
        sweep "fixed_$shift" "map=$map" --seed $((map + shift)) --policy mro policy.mro.stop_s=0 "offsets.path=offsets_$map.csv" >/dev/null
    done
    printf '\n== Fixed offsets, with %d added to the seed ==' "$shift"
    show "fixed_$shift" results
    mv results.csv "fixed_$shift.csv"
done

scenario=$(scenario_path hot_spot)
study hot_spot mlb "policy.a3.offset_db=-1:5:2 policy.a3.ttt_ms=0,160,640" '-p5_mbps' simulation.warmup_s=40
study hot_spot_cho mlb "policy.a3.offset_db=-4 handover.execute_offset_db=0:6:2" '-p5_mbps' simulation.warmup_s=40 handover.kind=conditional
printf '\nThe tables are in %s.\n' "$PWD"
