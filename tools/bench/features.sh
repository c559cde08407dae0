#!/bin/bash
# Usage: features.sh BUILD [PATTERN]
# Times each feature on a small input and on one ten times as large, and prints tab-separated rows.
# The last line has the worst ratio of the two times, and that feature's name.
# With PATTERN, only the groups whose title matches it are timed.
# shellcheck disable=SC2016 # commands are evaluated later
set -euo pipefail
export LC_ALL=C OMP_NUM_THREADS=1

here=$(realpath "$(dirname "$0")")
PATH=$(realpath "$1"):$(realpath "$1")/bench:$PATH
PYTHON=$(realpath -s "$(command -v "${PYTHON:-python3}")")
pattern=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$here/features.lua" f.lua

run() { hosim run f.lua --trace summary --threads 1 -o out.db "$@"; }
budgeted() { run handover.timing=budget --policy "$@"; } # without the uplink's cost for each report
carry() { run sites=7 "ue.traffic=traffic.$1" "${@:2}"; }
train() { hosim train f.lua --policy "$1" "${@:2}" --threads 1 -o out.model; }
sweep() { hosim sweep f.lua sites=3 ues=5 --policy a3,hindsight policy.a3.ttt_ms="2:$(($1 / 10)):1" --seeds 10 --threads 1 -o "$1.sweep"; }
tune() { hosim tune f.lua sites=3 ues=5 policy.a3.offset_db=0:9 --maximise tr36839.successes --seeds 1 --threads 1 -o out.db "$@"; }
python() { PYTHONPATH=$here/../python "$PYTHON" -c "import hosim; $1"; }

# What a command reads is made beforehand, once, by one of these.
generated() { [ -e "$1.$2" ] || awk -v form="$2" -v rows="$1" -f "$here/inputs.awk" >"$1.$2"; }
trained() { [ -e "$1.model" ] || { train "$@" ues=30 && mv out.model "$1.model"; }; }
recorded() { [ -e "$1.records" ] || hosim records f.lua --policy tree policy.tree.records="$1" >"$1.records"; }
swept() { [ -e "$1.sweep" ] || sweep "$1"; }
traced() { [ -e "$1.run" ] || hosim run f.lua ues="$1" seconds=60 measurement.period_ms=1000 measurement.error_db=6 --policy strongest -o "$1.run"; }
detailed() { [ -e "$1.full" ] || hosim run f.lua part=applications sites=3 ues=10 seconds="$1" --trace full -o "$1.full"; }
connected() { [ -e "$1.dual" ] || hosim run f.lua part=dual_connectivity ues="$1" seconds=20 -o "$1.dual"; }
forecast() { [ -e "$1.ahead" ] || hosim run f.lua part=linear_predictor ues="$1" --trace full -o "$1.ahead"; }

# Usage: cpu_s PREPARATION COMMAND X N
cpu_s() {
    # shellcheck disable=SC2034 # for the commands
    local x=$3 n=$4 TIMEFORMAT='%3U %3S'
    rm -f out.*
    { eval "$1" && { time eval "$2" 2>&3; } 2>seconds; } >/dev/null 2>errors 3>&2 ||
        { cat errors >&2 && return 1; }
    awk '{ print $1 + $2 }' seconds
}

least() { printf '%s\n' "$@" | sort -g | sed -n 1p; }

# Usage: group TITLE UNIT N PREPARATION COMMAND X...
# Times the command for each $x, with $n at N and at ten times that. Times that grow faster than
# the work are taken three times, and the least of each count, so that noise is not the worst case.
group() {
    local x small large
    [[ $1 =~ $pattern ]] || return 0
    for x in "${@:6}"; do
        small=() large=()
        for _ in 1 2 3; do
            small+=("$(cpu_s "$4" "$5" "$x" "$3")")
            large+=("$(cpu_s "$4" "$5" "$x" $((10 * $3)))")
            awk "BEGIN { exit ${large[0]} <= 11 * ${small[0]} }" || break
        done
        awk -v row="$1: $x\t$3 $2" -v small="$(least "${small[@]}")" -v large="$(least "${large[@]}")" \
            'BEGIN { printf "%s\t%.3f\t%.3f\t%.1f\n", row, small, large, large / small }' | tee -a rows
    done
}

rules=(none a3 a2a4 rss speed strongest fuzzy ismm rate hindsight mro mlb lua)
layered=(a2b2 gap_assisted gap_oracle partially_blind)
learners=(foresight qlearning dqn prqf)
networks=(ohmdlnn cnn rnn lstm gru birnn)
flows=('cbr{}' 'cbr{direction="uplink"}' 'voice{}' 'ping{}' 'xr{rate_mbps=2}' 'ftp{}' 'drone_control{}' 'full_buffer{}')
downloads=('tcp{congestion="reno"}' 'tcp{congestion="cubic"}' 'tcp{congestion="bbr"}' 'tcp{direction="uplink"}')

printf 'Feature\tSmall input\tCPU seconds\tFor ten times that\tRatio\n'
group 'Policies' UEs 300 : 'budgeted $x ues=$n seconds=5' "${rules[@]}"
group 'Periodic reports over the air' UEs 300 : 'run ues=$n seconds=5 --policy $x' fuzzy
group 'Policies on two layers' UEs 30 : 'run part=two_layers ues=$n seconds=70 --policy $x' "${layered[@]}"
group 'Trained policies' UEs 100 'trained $x' 'budgeted $x ues=$n policy.$x.model=$x.model' \
    "${learners[@]}" tree clustering rl qml
group 'Trained networks' UEs 20 'trained $x policy.$x.records=300 policy.$x.epochs=1' \
    'budgeted $x ues=$n policy.$x.model=$x.model' "${networks[@]}"
group 'Policies among many cells' sites 100 : 'run sites=$n --policy $x' a3 rate hindsight mro mlb
group 'Predictors' UEs 100 : 'run part=${x}_predictor ues=$n' hold linear trees tcn
group 'Training' UEs 10 : 'train $x ues=$n policy.$x.episodes=2' "${learners[@]}" tree clustering
group 'Training by episodes' UEs 10 : 'train $x ues=$n policy.$x.q_episodes=5' rl qml
group 'Training among many cells' sites 100 : 'train $x sites=$n ues=20 policy.$x.episodes=1' "${learners[@]}" tree
group 'Training on a file' records 500 'recorded $n' \
    'train $x policy.$x.records_file=$n.records policy.$x.epochs=2' "${networks[@]}"
group 'Kinds of handover' UEs 500 : 'run ues=$n seconds=5 handover.kind=$x' basic rachless conditional daps ltm

group 'Traffic of many UEs' UEs 100 : 'carry "$x" ues=$n seconds=5' "${flows[@]}" "${downloads[@]}"
group 'Traffic for long' seconds 20 : 'carry "$x" ues=10 seconds=$n' "${flows[@]}" "${downloads[@]}"
group 'Recorded traffic' packets 50000 'generated $n packets' \
    'carry "$x{path=\"$n.packets\"}" ues=1 seconds=$((n / 1000))' file
group 'Schedulers' UEs 100 : 'carry "cbr{}" part=scheduler.$x ues=$n seconds=5' \
    proportional_fair round_robin deadline lua
group 'Radio' UEs 150 : 'carry "voice{}" part=$x ues=$n' drx tdd beams carrier_aggregation dual_connectivity

group 'Buildings' buildings 10000 'generated $n geojson' 'run part=$x file=$n.geojson ues=20 seconds=2' footprints
group 'Buildings' buildings 10000 : 'run part=$x count=$n ues=20 seconds=2' boxes
group 'Terrain' pixels 100000 'generated $n asc' 'run part=$x file=$n.asc ues=20 seconds=2' terrain
group 'Radio maps' points 40000 'generated $n levels' 'run part=$x file=$n.levels ues=20 seconds=2' radio_map
group 'UEs in real places' UEs 100 'generated 40000 ${x#* }' 'run part=${x% *} file=40000.${x#* } ues=$n' \
    'footprints geojson' 'terrain asc' 'radio_map levels'
group 'Coverage' 'pixels a km²' 20000 : 'hosim $x f.lua --threads 1 --step-m "$(awk "BEGIN { print 1000 / sqrt($n) }")" -o out.tif' coverage
group 'Fitting' rows 20000 'generated $n drive; generated 50 masts' 'hosim $x $n.drive 50.masts' fit

group 'Mobility' seconds 500 : 'run part=$x ues=10 seconds=$n' \
    fixed linear random_direction random_waypoint sinusoidal manhattan waypoints mobility.lua
group 'Layouts' sites 3000 : 'run part=$x sites=$n ues=1 seconds=0' layout.hex layout.grid layout.ppp
group 'Placements' UEs 3000 : 'run part=$x ues=$n seconds=0' placement.uniform placement.ppp ue
group 'Lua' UEs 100 : 'run part=$x ues=$n seconds=3' on at pathloss.lua shadowing.lua
group 'Lua tables' keys 10000 : 'run part=$x count=$n ues=1 seconds=0' pairs next sort
group 'Site list' rows 10000 'generated $n sites' 'run part=$x file=$n.sites ues=1 seconds=0' layout.file
group 'Movement files' points 20000 'generated $n $x' \
    'run part=placement.file file=$n.$x placement.file.format=$x seconds=0' csv fcd gpx ns2 bonnmotion plan
group 'Delay file' rows 100000 'generated $n delays' 'run part=$x file=$n.delays seconds=0' distribution.file
group 'Antenna file' UEs 500 'generated 360 msi' 'run part=$x file=360.msi ues=$n seconds=5' antenna.file
group 'Logs' rows 10000 'generated $n $x' 'hosim replay $n.$x -o out.db' rows columns serving

group 'Queries of one run' UEs 500 'traced $n' 'hosim query $n.run $x' \
    summary tr36839 cell_pairs stays interruptions timeline ping_pongs interruption worst_pairs worst_corners \
    counters sites last_offsets
group 'Commands on one run' UEs 500 'traced $n' 'hosim $x $n.run' \
    compare 'explain --ue 3 --at 30' 'report -o out.html' 'merge -o out.db' 'export --geojson handovers'
group 'Queries of packets' seconds 10 'detailed $n' 'hosim query $n.full $x' \
    delay delay_parts applications late_frames slowest_packets stall impacts
group 'Commands on a full trace' seconds 10 'detailed $n' 'hosim $x $n.full' \
    'explain --ue 3 --at 5' 'report -o out.html' 'export --levels' 'export --movement' 'export --pcap'
group 'Queries of secondary cells' UEs 100 'connected $n' 'hosim query $n.dual $x' secondary
group 'Queries of forecasts' UEs 30 'forecast $n' 'hosim query $n.ahead $x' prediction
group 'Views of many runs' runs 200 'swept $n' 'hosim query $n.sweep "SELECT * FROM $x"' \
    summary tr36839 cell_pairs searches hindsight_shares impacts
group 'Queries among many runs' runs 200 'swept $n' 'hosim query $n.sweep $x' summary tr36839 runs failed
group 'Commands on many runs' runs 200 'swept $n' 'hosim $x $n.sweep' compare 'report -o out.html' 'merge -o out.db'
group 'Resuming' runs 200 'swept $n' '$x $n' sweep
group 'Tuning' trials 20 : '$x --trials $n' tune 'tune --grid'
group 'Models' trees 50 'train $x policy.$x.episodes=1 policy.$x.rounds=$n' 'hosim model out.model' prqf

group 'C' calls 200000 : 'embedded $x $n' ho_advance ho_on
group 'Results in C' calls 20 : 'embedded $x $n' ho_result
group 'Python' UEs 100 : 'python "hosim.run(\"f.lua\", ues=$n)[\"$x\"]"' summary samples
group 'Gymnasium' UEs 100 : 'python "env = hosim.HandoverEnv(\"f.lua\", ues=$n); env.reset(seed=1)
while not env.$x(0 * env.action_space.nvec)[3]: pass"' step

awk -F '\t' '$NF > worst { worst = $NF; name = $1 } END { print worst "\t" name }' rows
