#!/bin/bash
# Majid, Shah and Marwat's tables, and a fair test of their idea; see doc/papers/blind.md.
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

blind=policy.partially_blind

# Seeds 1 to 100 are for trying things out, and these for the results.
study() { sweep "$@" --first-seed 101 --seeds "${SEEDS:-10}"; }

sweep paper profile=paper constants=old,new t_ms=40,400,800 users=78,8 --seeds 5
show paper paper

for world in users=78 users=8 blockage=true decorrelation_m=13 decorrelation_m=0; do
    study sound $world --policy gap_assisted,partially_blind,gap_oracle
done
study sound policy.gap_assisted.skip_share=0.5,1
study sound policy.gap_assisted.backoff_ms=8000
for option in threshold=0 retrain_s=60 per_ue=true; do
    study sound --policy partially_blind $blind.$option
done
study sound --policy partially_blind $blind.threshold=0.5 $blind.explore_share=0
if [ -n "${GRID:-}" ]; then
    study sound --policy partially_blind $blind.grid_search=true $blind.rounds=500 $blind.boosting_rate=0.05
fi
show sound results
show sound shares

# The anchor's rules look for mmWave however good LTE is, so the standard procedure also runs like that.
compare_with_anchor() {
    study anchor "$@" --policy gap_assisted,partially_blind
    study anchor "$@" policy.gap_assisted.a2_dbm=0 policy.gap_assisted.a1_dbm=0
    study anchor "$@" anchor=true dual_connectivity.bearer=scg,split
}
compare_with_anchor
compare_with_anchor blockage=true fading.blockage.depth_db=20,40
show anchor anchor
for trace in paper sound anchor; do report $trace.db; done
printf '\nThe tables are in %s.\n' "$PWD"
