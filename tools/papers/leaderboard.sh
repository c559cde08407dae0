#!/bin/bash
# Every policy, tuned with one budget for each of two objectives, in five scenarios; see doc/leaderboard.md.
variant=${QUICK:+-quick}${BUDGET:+-budget$BUDGET}${TUNING_SEEDS:+-seeds$TUNING_SEEDS}
variant+=${LENGTH:+-length$LENGTH}${CROWD:+-crowd$CROWD}${TRAINING:+-training$TRAINING}
scenarios=(papers/uav papers/dense tr36839 train street_grid)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

trials=${BUDGET:-12} tuning_seeds=${TUNING_SEEDS:-2} seeds=${SEEDS:-5}
length=${LENGTH:-1} crowd=${CROWD:-1} training=${TRAINING:-1}
policies='none strongest a3 rss speed a2a4 a2b2 fuzzy ismm mro mlb rate foresight qlearning dqn prqf
    rl qml tree clustering cnn rnn lstm gru birnn ohmdlnn'
if [ -n "${QUICK:-}" ]; then
    trials=2 tuning_seeds=1 seeds=2 policies='a3 ismm mro mlb rate foresight'
fi

# A learned policy has one model, so it is tuned only over what a model leaves adjustable.
wait_ms=ttt_ms=0,40,100,160,320,640,1280 chance=epsilon=0,0.001,0.01
declare -A ranges=(
    [none]='' [strongest]='' [hindsight]=''
    [a3]="offset_db=0:12 $wait_ms quantity=rsrp,sinr"
    [rss]="offset_db=0:12 $wait_ms"
    [speed]="offset_db=0:12 $wait_ms small_cell_db=0:6"
    [a2a4]="threshold_db=-20:-8 offset_db=0:8 $wait_ms"
    [a2b2]="threshold_dbm=-70:-45 offset_db=0:12 $wait_ms"
    [fuzzy]='threshold=0.3:0.95'
    [ismm]='ahead_s=0:2 full_load_db=0:12 margin_db=0:15'
    [rate]='lead_mbps=1:64:log filter_ms=0,50,150,400,1000 rescue_db=-3:9'
    [foresight]='rescue_db=-3:9 patience=0.5:20:log'
    [qlearning]="$chance keep_learning=true,false"
    [prqf]="$chance keep_learning=true,false threshold=0.3:0.99"
    [dqn]=$chance [rl]=$chance [qml]=$chance
)

# These start from A3's own trials, so that a lead comes from their offsets and not from a luckier search.
ranges+=([mro]=${ranges[a3]} [mlb]=${ranges[a3]})

# Usage: own NAME=VALUE... Spells out parameters of the current policy.
own() { for setting; do echo "policy.$policy.$setting"; done; }

# The objective, as `foresight` and `hindsight` take it. A second without data is to outweigh any rate.
declare -A no_data_mbit_per_s=([no_data]=10000 [rate]=0)
prices() { own "price_mbit=$price" "no_data_mbit_per_s=${no_data_mbit_per_s[$objective]}" ping_pong_mbit=0; }

# How the current policy trains; nothing if it does not.
lessons() {
    local records=(records=$((4000 * training)) episodes=$((4 * training)) 'vary={}')
    case $policy in
    foresight) prices && own episodes=$((4 * training)) map_episodes=$((4 * training)) ;;
    qlearning | dqn) own episodes=$((4 * training)) ;;
    prqf) own episodes=$((4 * training)) rounds=$((100 * training)) ;;
    rl) own decisions=$((8000 * training)) ;;
    qml) own decisions=$((8000 * training)) "${records[@]}" ;;
    tree | clustering) own "${records[@]}" ;;
    cnn | rnn | lstm | gru | birnn | ohmdlnn)
        own "${records[@]}" epochs=$((4 * training)) units=16 optimiser=adam dropout=0.1 ;;
    esac
}

# Sets `name` and `fixed`, the arguments of every run of the current policy, which it first trains if need be.
# shellcheck disable=SC2046,SC2207 # these are lists of words
set_up() {
    fixed=("${world[@]}" --policy "$policy") name=${board}_$policy
    case $policy in
    a3 | mro | mlb) fixed+=($(own hysteresis_db=1)) ;;
    a2b2) fixed+=($(own prefer=nr return_dbm=-40)) ;;
    foresight) name+=_for_$objective ;;
    hindsight) fixed+=($(prices)) ;;
    esac
    if [ -n "$(lessons)" ]; then
        train "$name" "${fixed[@]}" $(lessons)
        fixed+=("$(own "model=$name.model")")
    fi
}

# Tunes the current policy for both objectives. The searches start with the same trials, so in one trace those run only once.
# shellcheck disable=SC2046,SC2086 # these are lists of words
tune() {
    local range=${ranges[$policy]-threshold=0.3:0.99} goal
    [ -n "$range" ] || return 0
    for objective in no_data rate; do
        goal=(--minimise no_data_ratio)
        [ $objective != rate ] || goal=(--maximise "mean_rate_mbps - $price * (handovers + failures) / ue_seconds")
        set_up
        keep "${board}_${policy}_$objective.txt" hosim tune "$scenario" "${fixed[@]}" $(own $range) "${goal[@]}" \
            --trials "$trials" --seeds "$tuning_seeds" --fresh-seeds 2 --arguments -o "tune_$name.db"
    done
}

# Scores each policy's winner into the current objective's trace.
score() {
    local best
    for policy in $entrants; do
        set_up
        best=()
        [ ! -f "${board}_${policy}_$objective.txt" ] || mapfile -t best <"${board}_${policy}_$objective.txt"
        sweep "$objective" "${fixed[@]}" "${best[@]}" --seeds "$seeds"
    done
}

# Usage: contest SCENARIO PRICE_MBIT NAME=VALUE... The place is pinned, as a real network's is.
contest() {
    scenario=$(scenario_path "$1") board=${1##*/} price=$2 world=(simulation.map_seed=11 "${@:3}")
    boards+="${boards:+,}('$board', $price)" entrants="$policies hindsight"
    # Only the drones have two layers to choose between.
    [ "$board" = uav ] || entrants=${entrants/a2b2/}
    for policy in $entrants; do
        echo "$board: $policy" >&2
        spawn tune
    done
    collect
    for objective in no_data rate; do spawn score; done
    collect
}

# Without link failure, a drone that never left its cell would never be without data.
contest papers/uav 20 profile=sound link_failure.enabled=true simulation.duration_s=$((200 * length))
contest papers/dense 20 users=$((100 * crowd)) simulation.duration_s=$((5 + 20 * length))
contest tr36839 5 ues=$((10 * crowd)) simulation.duration_s=$((2 + 40 * length))
contest train 5 passengers=$((2 * crowd))
contest street_grid 5 map=11 cars=$((10 * crowd)) simulation.duration_s=$((60 * length))

for objective in no_data rate; do
    values=("boards=$boards" "seeds=$seeds" "objective='$objective'")
    rows $objective ranking "${values[@]}" >$objective.tsv
    publish leaderboard.md $objective $objective.tsv
    hosim query $objective.db --csv "$(query_text results "${values[@]}")" >$objective.csv
done
rows rate sizes "${values[@]}" >sizes.tsv
publish leaderboard.md sizes sizes.tsv
for objective in no_data rate; do report $objective.db; done
printf '\nThe traces, and the tuned settings of each policy, are in %s.\n' "$PWD"
