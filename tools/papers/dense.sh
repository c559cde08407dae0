#!/bin/bash
# Mukhtar and others' 14 policies, each tuned, trained and then swept; see doc/papers/dense.md.
variant=${QUICK:+-quick}${BUDGET:+-$BUDGET}
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

trials=${BUDGET:-12} folds=2 tuning_records=4000 tuning_s=25 tuning_users=900 tuning_seeds=5
records=65000 run_s=120 seeds=${SEEDS:-5} epochs=16 decisions=65000
if [ "$trials" = paper ]; then
    trials=100 folds=5 tuning_records=$records tuning_s=$run_s
fi
if [ -n "${QUICK:-}" ]; then
    trials=2 tuning_records=500 tuning_s=8 tuning_users=100 tuning_seeds=1
    records=1000 run_s=7 seeds=2 epochs=1 decisions=500
fi

network='learning_rate=0.0001:0.1:log dropout=0:0.6 units=16:128'
table='learning_rate=0.01:0.5 discount=0.5:0.99'
declare -A ranges=(
    [rss]='offset_db=0:6 ttt_ms=0:600'
    [speed]='offset_db=0:6 ttt_ms=0:600 small_cell_db=0:6'
    [fuzzy]='threshold=0.5:0.9'
    [ismm]='ahead_s=0:2 full_load_db=0:12 margin_db=0:6'
    [tree]='depth=3:16' [clustering]='clusters=8:256'
    [rnn]=$network [lstm]=$network [gru]=$network [birnn]=$network [cnn]=$network
    [rl]=$table [qml]=$table [ohmdlnn]=$network
)

# Usage: own NAME=VALUE... Spells out parameters of the current policy.
own() { printf "policy.$policy.%s\n" "$@"; }

# What the current policy learns from, given a file of records.
material() {
    case $policy in
    rl) own decisions=$decisions ;;
    qml) own decisions=$decisions records_file="$1" ;;
    tree | clustering) own records_file="$1" ;;
    rnn | lstm | gru | birnn | cnn | ohmdlnn) own records_file="$1" epochs=$epochs ;;
    esac
}

# shellcheck disable=SC2046,SC2086 # these are lists of words
tune() {
    local aim
    case $policy in
    rss | speed | fuzzy | ismm | rl | qml)
        aim=(--minimise 'failures + 0.1 * handovers' --seeds "$tuning_seeds"
            "users=$tuning_users" "simulation.duration_s=$tuning_s") ;;
    *) # The score comes from training alone, so the runs are as small as can be.
        aim=(--minimise cross_validation_loss --seeds 1 "$(own folds=$folds)"
            users=1 simulation.duration_s=6) ;;
    esac
    hosim tune "$scenario" --policy "$policy" $(own ${ranges[$policy]}) $(material tuning_records.csv) \
        "${aim[@]}" --trials "$trials" --fresh-seeds 2 --arguments -o "tune_$policy.db"
}

gather() { hosim records "$scenario" --policy tree "policy.tree.records=$1" "simulation.duration_s=$run_s"; }

study() { sweep main users=100:900:200 "simulation.duration_s=$run_s" --seeds "$seeds" "$@"; }

# Tunes the current policy, and trains the winner if it learns.
prepare() {
    keep "$policy.txt" tune
    mapfile -t best <"$policy.txt"
    mapfile -t lessons < <(material records.csv)
    [ ${#lessons[@]} = 0 ] || train "$policy" --policy "$policy" "${best[@]}" "${lessons[@]}"
}

spawn keep records.csv gather $records
spawn keep tuning_records.csv gather $tuning_records
collect
# The slowest come first.
for policy in qml lstm gru rl ohmdlnn cnn birnn rnn fuzzy ismm rss speed tree clustering; do spawn prepare; done
collect

study --policy rss
for policy in rss speed fuzzy ismm tree clustering rnn lstm gru birnn cnn rl qml ohmdlnn; do
    mapfile -t best <"$policy.txt"
    echo "Tuned: ${best[*]}"
    [ ! -f "$policy.model" ] || best=("$(own "model=$policy.model")")
    study --policy "$policy" "${best[@]}"
done

# Tuned for cross-entropy, clustering can end with no cluster sure enough to hand over.
sweep main users=900 "simulation.duration_s=$run_s" --seeds "$seeds" --policy clustering policy.clustering.records_file=records.csv

# `summary` counts millions of handovers each time that it is read.
sqlite3 main.db 'DROP TABLE IF EXISTS totals; CREATE TABLE totals AS SELECT * FROM summary'
for query in results others margins; do tabulate papers/dense.md main $query; done
for query in loss success survival latency throughput classifiers confusion; do save main $query; done
for file in main.db *.model; do report "$file"; done
printf '\nThe tables, also for the other numbers of users, are in %s.\n' "$PWD"
