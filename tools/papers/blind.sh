#!/bin/bash
# Majid, Shah and Marwat's tables, and a fair test of their idea; see doc/papers/blind.md.
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

blind=policy.partially_blind

# Seeds 1 to 100 are for trying things out, and these for the results.
study() { sweep "$@" --first-seed 101 --seeds "${SEEDS:-10}"; }

sound() {
    for world in users=78 users=8 blockage=true decorrelation_m=13 decorrelation_m=0; do
        study sound $world --policy gap_assisted,partially_blind
    done
    for option in retrain_s=60 per_ue=true threshold=0; do
        study sound --policy partially_blind $blind.$option
    done
    study sound --policy partially_blind $blind.threshold=0.5 $blind.explore_share=0
    if [ -n "${GRID:-}" ]; then
        study sound --policy partially_blind $blind.grid_search=true $blind.rounds=500 $blind.boosting_rate=0.05
    fi
    study sound policy.gap_assisted.skip_share=0.5,1
    study sound policy.gap_assisted.backoff_ms=8000
    study sound --policy gap_oracle
}

# The anchor's rules look for mmWave however good LTE is, so the standard procedure also runs like that.
anchor() {
    local world
    for depth_db in 0 20 40; do
        world=()
        [ $depth_db = 0 ] || world=(blockage=true "fading.blockage.depth_db=$depth_db")
        study anchor "${world[@]}" --policy gap_assisted,partially_blind
        study anchor "${world[@]}" policy.gap_assisted.a2_dbm=0 policy.gap_assisted.a1_dbm=0
        study anchor "${world[@]}" anchor=true dual_connectivity.bearer=scg,split
    done
}

spawn sound
spawn anchor
spawn sweep paper profile=paper constants=old,new t_ms=40,400,800 users=78,8 --seeds 5
collect

tabulate papers/blind.md paper paper
tabulate papers/blind.md sound results
tabulate papers/blind.md sound shares
tabulate papers/blind.md anchor anchor
for trace in paper sound anchor; do report $trace.db; done
printf '\nThe tables are in %s.\n' "$PWD"
