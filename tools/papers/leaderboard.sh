#!/bin/bash
# Every policy, tuned with one budget for each of two objectives, in five scenarios; see doc/leaderboard.md.
variant=${QUICK:+-quick}${BUDGET:+-budget$BUDGET}${TUNING_SEEDS:+-seeds$TUNING_SEEDS}
variant+=${LENGTH:+-length$LENGTH}${CROWD:+-crowd$CROWD}${TRAINING:+-training$TRAINING}
scenarios=(papers/uav papers/dense tr36839 train street_grid)
page=$(realpath "$(dirname "$0")/../../doc/leaderboard.md")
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

# Trains the current policy, tunes it, and scores the winner into the objective's trace.
# shellcheck disable=SC2046,SC2086,SC2207 # these are lists of words
enter() {
    local fixed=("${world[@]}" --policy "$policy") range=${ranges[$policy]-threshold=0.3:0.99} best=()
    local name=${board}_$policy goal=(--minimise no_data_ratio)
    [ "$objective" != rate ] || goal=(--maximise "mean_rate_mbps - $price * (handovers + failures) / ue_seconds")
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
    # The two searches start with the same trials, so in one trace those run only once.
    if [ -n "$range" ]; then
        keep "${board}_${policy}_$objective.txt" hosim tune "$scenario" "${fixed[@]}" $(own $range) "${goal[@]}" \
            --trials "$trials" --seeds "$tuning_seeds" --fresh-seeds 2 --arguments -o "tune_$name.db"
        mapfile -t best <"${board}_${policy}_$objective.txt"
    fi
    sweep "$objective" "${fixed[@]}" "${best[@]}" --seeds "$seeds"
}

# Usage: contest SCENARIO PRICE_MBIT NAME=VALUE... The place is pinned, as a real network's is.
contest() {
    scenario=$(scenario_path "$1") board=${1##*/} price=$2 world=(simulation.map_seed=11 "${@:3}")
    boards+="${boards:+,}('$board', $price)"
    for policy in $policies hindsight; do
        # Only the drones have two layers to choose between.
        [ "$policy" != a2b2 ] || [ "$board" = uav ] || continue
        echo "$board: $policy" >&2
        for objective in no_data rate; do enter; done >/dev/null
    done
}

# Usage: ask QUERY [ROLE]. Prints CSV from the objective's trace.
ask() {
    hosim query "$objective.db" --csv "$(query_text "$1" |
        sed "s/:boards/$boards/g; s/:seeds/$seeds/g; s/:objective/'$objective'/g; s/:role/'${2:-}'/g")"
}

# Turns CSV without commas in its fields into a Markdown table, less the apostrophes that guard spreadsheets.
markdown() { tr -d "\"'\r" | sed 's/,/ | /g; s/.*/| & |/; 1{p; s/[^|]\+/---/g}' && echo; }

# Usage: ranking OBJECTIVE HEADING
ranking() {
    objective=$1
    ask results >"$objective.csv"
    report "$objective.db"
    printf '### %s\n\n' "$2"
    ask ranking method | markdown
    printf 'The stand-ins, which are not ranked:\n\n'
    ask ranking stand-in | markdown
}

# Without link failure, a drone that never left its cell would never be without data.
contest papers/uav 20 profile=sound link_failure.enabled=true simulation.duration_s=$((200 * length))
contest papers/dense 20 users=$((100 * crowd)) simulation.duration_s=$((5 + 20 * length))
contest tr36839 5 ues=$((10 * crowd)) simulation.duration_s=$((2 + 40 * length))
contest train 5 passengers=$((2 * crowd))
contest street_grid 5 map=11 cars=$((10 * crowd)) simulation.duration_s=$((60 * length))

{
    printf '## Results\n\n%s\n\n' "\`make leaderboard\` writes this section. Intervals are over $seeds seeds."
    ask sizes | markdown
    ranking no_data 'By time without data, in ms a minute: less is better'
    ranking rate 'By net rate, in Mbit/s: more is better'
} | sed '$d' | tee results.md

# Only the default study is the manual's.
if [ -z "$variant${SEEDS:-}" ]; then
    sed '/^## Results$/,$d' "$page" | cat - results.md >page.md
    cp page.md "$page"
    printf '\nThese tables are now in %s.\n' "$page"
fi
printf '\nThe traces, and the tuned settings of each policy, are in %s.\n' "$PWD"
