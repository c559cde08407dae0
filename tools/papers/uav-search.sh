#!/bin/bash
# The search that chose the UAV scenario's `variant=tuned`; see doc/papers/uav.md.
scenarios=(papers/uav)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

# Usage: search POLICY HANDOVERS TRIALS RANGE... Finds the most rate with at most that many handovers a flight.
search() {
    local ranges=(episodes=8 reward=rate bin_m=500:10000:int:log handover_cost=0.2:8:log learning_rate=0.005:0.2:log
        discount=0.3:0.97 reward_mbps=10:40:int "${@:4}")
    hosim tune "$scenario" --policy "$1" training=long train_each_seed=true "${ranges[@]/#/policy.$1.}" \
        --maximise mean_rate_mbps --subject-to "handovers / ues <= $2" \
        --trials "$3" --seeds 1 --first-seed 501 --fresh-seeds 2 -o "$1.db"
}

# The bounds are the published cuts, 69% and 84%, from A3's 1,962 handovers.
search qlearning 608 26
search prqf 314 42 threshold=0.3:0.9
