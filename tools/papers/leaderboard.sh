#!/bin/bash
# Every policy, tuned with one budget for one objective, in four scenarios; see doc/leaderboard.md.
variant=${QUICK:+-quick}${BUDGET:+-budget$BUDGET}${TUNING_SEEDS:+-seeds$TUNING_SEEDS}
variant+=${LENGTH:+-length$LENGTH}${CROWD:+-crowd$CROWD}${TRAINING:+-training$TRAINING}
scenarios=(papers/uav papers/dense tr36839 train)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

trials=${BUDGET:-12} tuning_seeds=${TUNING_SEEDS:-2} seeds=${SEEDS:-5}
length=${LENGTH:-1} crowd=${CROWD:-1} training=${TRAINING:-1}
policies='none strongest a3 rss speed a2a4 a2b2 fuzzy ismm rate foresight qlearning dqn prqf rl qml
    tree clustering cnn rnn lstm gru birnn ohmdlnn'
if [ -n "${QUICK:-}" ]; then
    trials=2 tuning_seeds=1 seeds=2 policies='none a3 rate tree'
fi

# A learned policy has one model, so it is tuned only over what a model leaves adjustable.
wait_ms=ttt_ms=0,40,100,160,320,640,1280 chance=epsilon=0,0.001,0.01
declare -A ranges=(
    [none]='' [strongest]=''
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

# Usage: own NAME=VALUE... Spells out parameters of the current policy.
own() { for setting; do echo "policy.$policy.$setting"; done; }

# How the current policy trains; nothing if it does not.
lessons() {
    local records=(records=$((4000 * training)) episodes=$((4 * training)) 'vary={}')
    case $policy in
    foresight) own "price_mbit=$price" episodes=$((4 * training)) map_episodes=$((4 * training)) ;;
    qlearning | dqn) own episodes=$((4 * training)) ;;
    prqf) own episodes=$((4 * training)) rounds=$((100 * training)) ;;
    rl) own decisions=$((8000 * training)) ;;
    qml) own decisions=$((8000 * training)) "${records[@]}" ;;
    tree | clustering) own "${records[@]}" ;;
    cnn | rnn | lstm | gru | birnn | ohmdlnn)
        own "${records[@]}" epochs=$((4 * training)) units=16 optimiser=adam dropout=0.1 ;;
    esac
}

# shellcheck disable=SC2046,SC2086 # these are lists of words
enter() {
    local fixed=("${world[@]}" --policy "$policy") range=${ranges[$policy]-threshold=0.3:0.99} best=()
    if [ -n "$(lessons)" ]; then
        train "${board}_$policy" "${fixed[@]}" $(lessons)
        fixed+=("$(own "model=${board}_$policy.model")")
    fi
    [ "$policy" != a2b2 ] || fixed+=(policy.a2b2.prefer=nr policy.a2b2.return_dbm=-40)
    if [ -n "$range" ]; then
        keep "${board}_$policy.txt" hosim tune "$scenario" "${fixed[@]}" $(own $range) \
            --maximise "mean_rate_mbps - $price * (handovers + failures) / ue_seconds" \
            --trials "$trials" --seeds "$tuning_seeds" --fresh-seeds 2 --arguments -o "tune_${board}_$policy.db"
        mapfile -t best <"${board}_$policy.txt"
    fi
    sweep "$board" "${fixed[@]}" "${best[@]}" --seeds "$seeds"
}

# Usage: rank SCENARIO PRICE_MBIT NAME=VALUE... The place is pinned, as a real network's is.
rank() {
    scenario=$(scenario_path "$1") board=${1##*/} price=$2 world=(simulation.map_seed=11 "${@:3}")
    for policy in $policies; do
        # Only the drones have two layers to choose between.
        if [ "$policy" != a2b2 ] || [ "$board" = uav ]; then enter; fi
    done >/dev/null
    sweep "$board" "${world[@]}" --policy hindsight --seeds "$seeds" \
        "policy.hindsight.price_mbit=$(awk "BEGIN { for (k = -3; k <= 3; k++) print $price * 2 ^ k }" | paste -sd,)" >/dev/null
    printf '\n%s, at %s Mbit for a change of cell\n' "$board" "$price"
    report "$board.db"
    local text
    text=$(query_text results)
    hosim query "$board.db" --csv "${text//:price/$price}" >"$board.csv"
    hosim query "$board.db" "${text//:price/$price}"
}

rank papers/uav 20 profile=sound simulation.duration_s=$((200 * length))
rank papers/dense 20 users=$((100 * crowd)) simulation.duration_s=$((5 + 20 * length))
rank tr36839 5 ues=$((10 * crowd)) simulation.duration_s=$((2 + 40 * length))
rank train 5 passengers=$((2 * crowd))
printf '\nThe tables, and the tuned setting of each policy, are in %s.\n' "$PWD"
