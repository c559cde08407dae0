#!/bin/bash
# Afzal and Alonso's tables, figures and sensitivity study; see doc/papers/uav.md.
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

policies=a3,qlearning,dqn,prqf

# Each seed has a model of its own, so that intervals include the luck of training.
study() { sweep "$@" train_each_seed=true --seeds "${SEEDS:-5}"; }

main() { study main profile=paper,sound speed_kmh=100,120 layout=balanced,5g --policy $policies; }

options() {
    study options --policy $policies
    study options --policy qlearning,dqn,prqf measurement.position_error_m=30
    for policy in qlearning dqn prqf; do study options --policy $policy policy.$policy.reward=rate; done
    for policy in qlearning prqf; do study options --policy $policy training=long policy.$policy.reward=sinr,rate; done
    for axis in threshold=0.5,0.6,0.9,0.95 boosting_rate=0.01,0.3 rounds=100,1000 learning_rate=0.005,0.1; do
        study options --policy prqf policy.prqf.$axis
    done
}

# The tuned variant, on seeds that its search never ran: in the setting that it was tuned for, and in three others.
variants() {
    for world in speed_kmh=100,120 layout=5g profile=sound; do
        study variants $world --first-seed 101 --policy a3
        study variants $world --first-seed 101 --policy qlearning,prqf variant=faithful,tuned
    done
}

spawn options
spawn main
spawn variants
spawn sweep samples speed_kmh=100,120 layout=balanced,5g --policy $policies --seeds 2 --trace events
spawn sweep gate --policy prqf --seeds 1 --trace full
collect

for query in results table5 table6; do tabulate papers/uav.md main $query; done
tabulate papers/uav.md variants variants
show options options
for figure in 6 7 10 11 12 14; do save main figure$figure; done
save samples figure9
save samples figure13
save gate figure8
for trace in main options variants; do report $trace.db; done

printf '\nTable 6: the cost of the four flights, on one thread\n'
decide "$scenario" ${policies//,/ } | tee table6_cost.txt
printf '\nThe tables and the data of the figures are in %s.\n' "$PWD"
