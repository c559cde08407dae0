#!/bin/bash
# Usage: bench.sh BUILD [PART...], where each PART is a function bench_PART.
# Times hosim beside its yardsticks, on one thread, and prints the ratios. Each figure is the least
# of a few tries, since other work on the machine only ever adds to it.
set -euo pipefail
export LC_ALL=C

build=$1
shift
scenarios=$(dirname "$0")/../../scenarios/bench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

calculate() { awk "BEGIN { printf \"%.6g\", $1 }"; }

least_of() {
    local tries=$1
    shift
    for ((; tries > 0; tries--)); do "$@"; done | sort -g | sed -n 1p
}

# The CPU seconds of a whole `hosim run`, with the default trace and its writer.
hosim_cpu() {
    local TIMEFORMAT='%3U + %3S'
    rm -f "$scratch"/trace.db*
    calculate "$({ time "$build/hosim" run "$@" --threads 1 -o "$scratch/trace.db" >/dev/null 2>&1; } 2>&1)"
    echo
}

# The wall-clock seconds of a whole hosim command that writes a trace.
hosim_wall() {
    local TIMEFORMAT=%3R
    rm -f "$scratch"/trace.db*
    { time "$build/hosim" "$@" -o "$scratch/trace.db" >/dev/null 2>&1; } 2>&1
}

# Usage: race NAME TARGET NS3_ARGUMENTS SECONDS SCENARIO...
race() {
    local name=$1 target=$2 workload=$3 seconds=$4 theirs short long ours
    shift 4
    # shellcheck disable=SC2086 # several arguments
    theirs=$(least_of 2 "$build/bench/ns3_handover" $workload)
    short=$(least_of 3 hosim_cpu "$@" simulation.duration_s=1)
    long=$(least_of 3 hosim_cpu "$@" simulation.duration_s=$((seconds + 1)))
    ours=$(calculate "($long - $short) / $seconds")
    printf '%-22s %12.4g %12.4g %9.0f %8s\n' "$name" "$theirs" "$ours" "$(calculate "$theirs / $ours")" "$target"
}

bench_ns3() {
    printf '\nCPU seconds for each further simulated second\n'
    printf '%-22s %12s %12s %9s %8s\n' workload ns-3 hosim ratio target
    race '2 cells, 1 UE' 200 '0 1 20' 20000 "$scenarios/line.lua"
    race '21 cells, 50 UEs' 1000 '7 50 2' 1000 "$scenarios/grid.lua" sites=7 ues=50
    race '57 cells, 200 UEs' 3000 '19 200 0.4' 200 "$scenarios/grid.lua"
    race '21 cells, saturated' 700 '7 50 1 saturated' 300 "$scenarios/grid.lua" sites=7 ues=50 bytes=1400 interval_ms=2
}

# What saturating every cell adds to a run, with interference from the cells that send.
bench_slot() {
    local run=("$scenarios/grid.lua" sites=7 ues=63 bytes=1400 carrier.interference=load simulation.duration_s=200) bare ours
    bare=$(least_of 5 "$build/bench/bare_slot")
    ours=$(calculate "($(least_of 3 hosim_cpu "${run[@]}" interval_ms=2) - $(least_of 3 hosim_cpu "${run[@]}" interval_ms=1e6)) * 1e9 / (21 * 200 * 1000)")
    printf '\nCPU nanoseconds for a busy slot of one cell, with 3 UEs a cell\n'
    printf '%12s %12s %9s %8s\n' 'bare loop' hosim ratio 'at most'
    printf '%12.1f %12.1f %9.2f %8s\n' "$bare" "$ours" "$(calculate "$ours / $bare")" 3
}

# Over the air, TCP's cost is what it adds to steady flows of the same packets.
bench_tcp() {
    local cell=("$scenarios/download.lua" simulation.duration_s=1000) control steady one segments many
    printf '\nCPU nanoseconds for a TCP segment with its share of the ACKs\n'
    printf '%-22s %12s %8s\n' where hosim 'at most'
    for control in cubic reno bbr; do
        printf '%-22s %12.1f %8s\n' "$control, with a wire" "$(least_of 3 "$build/bench/tcp_wire" $control)" 150
    done
    steady=$(least_of 5 hosim_cpu "${cell[@]}" tcp=false)
    one=$(least_of 5 hosim_cpu "${cell[@]}")
    segments=$(sqlite3 "$scratch/trace.db" 'SELECT sent FROM flows')
    printf '%-22s %12.1f %8s\n' 'cubic, above the radio' "$(calculate "($one - $steady) * 1e9 / $segments")" 150
    many=$(least_of 3 hosim_cpu "$scenarios/grid.lua" sites=7 ues=50 tcp=true simulation.duration_s=100)
    printf '\nSimulated seconds for each CPU second, in LTE cells of 5 MHz\n'
    printf '%-22s %12s %8s\n' downloads hosim target
    printf '%-22s %12.0f\n' '1 in 1 cell' "$(calculate "1000 / $one")"
    printf '%-22s %12.0f %8s\n' '50 in 21 cells' "$(calculate "100 / $many")" 50
}

bench_beams() {
    local run=("$scenarios/../fr2_mobility.lua" cars=200 simulation.duration_s=300) sectors variant ours
    sectors=$(least_of 3 hosim_cpu "${run[@]}" arrays=false)
    printf '\nCPU seconds for 300 s of 21 cells and 200 UEs\n'
    printf '%-22s %12s %12s %9s %8s\n' with sectors '64 beams' ratio 'at most'
    for variant in ue.panels=0 ue.panels=2; do
        ours=$(least_of 3 hosim_cpu "${run[@]}" $variant)
        printf '%-22s %12.2f %12.2f %9.2f %8s\n' $variant "$sectors" "$ours" "$(calculate "$ours / $sectors")" 3
    done
}

bench_secondary() {
    local run=("$scenarios/two_legs.lua") flow one dual aggregated
    printf '\nCPU time of 200 UEs with two serving cells, as a multiple of that with one\n'
    printf '%-22s %12s %12s %8s\n' traffic dual aggregated 'at most'
    for flow in voice full_buffer; do
        one=$(least_of 3 hosim_cpu "${run[@]}" flow=$flow)
        dual=$(least_of 3 hosim_cpu "${run[@]}" flow=$flow legs=dual)
        aggregated=$(least_of 3 hosim_cpu "${run[@]}" flow=$flow legs=aggregated)
        printf '%-22s %12.2f %12.2f %8s\n' $flow "$(calculate "$dual / $one")" "$(calculate "$aggregated / $one")" 2.2
    done
}

ns3_schedulers() {
    for scheduler in PriorityQueue Heap Map; do "$build/bench/ns3_hold" $scheduler "$1" 2000000; done
    "$build/bench/ns3_hold" PriorityQueue "$1" 2000000
}

bench_queue() {
    local pending theirs ours
    printf '\nCPU nanoseconds for each event\n'
    printf '%-22s %12s %12s %9s %8s\n' 'events pending' "ns-3's best" hosim ratio target
    for pending in 1000 100000 1000000; do
        theirs=$(least_of 1 ns3_schedulers $pending)
        ours=$(least_of 3 "$build/bench/hold" $pending 2000000)
        printf '%-22s %12.1f %12.1f %9.1f %8s\n' $pending "$theirs" "$ours" "$(calculate "$theirs / $ours")" 3
    done
}

bench_budget() {
    local run=("$scenarios/grid.lua" shadowing=true simulation.duration_s=200) bare ours peak_kb
    bare=$(least_of 5 "$build/bench/bare")
    ours=$(calculate "$(least_of 5 hosim_cpu "${run[@]}") * 1e9 / (57 * 200 * 200 * 200)")
    rm -f "$scratch"/trace.db*
    peak_kb=$(env time -f %M "$build/hosim" run "${run[@]}" --threads 1 -o "$scratch/trace.db" 2>&1 >/dev/null)
    printf '\nCPU nanoseconds for each link: a whole run of 57 cells and 200 UEs, with shadowing\n'
    printf '%12s %12s %9s %8s %12s %8s\n' 'bare budget' hosim ratio 'at most' 'memory, MB' 'at most'
    printf '%12.2f %12.2f %9.2f %8s %12.1f %8s\n' "$bare" "$ours" "$(calculate "$ours / $bare")" 2 \
        "$(calculate "$peak_kb / 1024")" 40
}

bench_trees() {
    local times theirs ours
    times=$("$build/bench/trees")
    read -r theirs ours <<<"$times"
    printf '\nCPU microseconds for one row: 500 trees of depth 5, with 13 features\n'
    printf '%12s %12s %9s %8s\n' xgboost hosim ratio target
    printf '%12.2f %12.2f %9.1f %8s\n' "$theirs" "$ours" "$(calculate "$theirs / $ours")" 15
}

# PyTorch gets the same OpenBLAS, and a malloc that keeps its pages between batches.
bench_network() {
    local threads ours theirs blas
    blas=/usr/lib/$("${CC:-gcc}" -print-multiarch)/openblas-openmp
    printf '\nMicroseconds for one row of the TCN: CPU time on one thread, wall-clock on two\n'
    printf '%-22s %12s %12s %9s %8s\n' work PyTorch hosim ratio target
    for threads in 1 2; do
        ours=$("$build/bench/network" "$scratch/network" $threads)
        theirs=$(OMP_NUM_THREADS=$threads LD_LIBRARY_PATH=$blas MALLOC_TRIM_THRESHOLD_=1000000000 \
            MALLOC_MMAP_THRESHOLD_=30000000 /usr/bin/python3 "$(dirname "$0")/network.py" "$scratch/network" $threads)
        awk -v threads=$threads '{
            printf "%-22s %12.1f %12.1f %9.1f %8s\n", "training, threads: " threads, $1, $3, $1 / $3, 2
            printf "%-22s %12.1f %12.1f %9.1f %8s\n", "inference, threads: " threads, $2, $4, $2 / $4, 2
        }' <<<"$theirs $ours"
    done
}

# Usage: sweep_seconds THREADS DURATION_S
# The wall-clock seconds of a whole `hosim sweep` of 1,000 runs.
sweep_seconds() {
    hosim_wall sweep "$scenarios/line.lua" policy.a3.hysteresis_db=0:4.5:0.5 policy.a3.ttt_ms=0:360:40 \
        simulation.duration_s="$2" --seeds 10 --threads "$1"
}

# A run of no duration is all overhead: loading the script, setting up, and writing its rows.
bench_sweep() {
    local one two empty
    one=$(least_of 3 sweep_seconds 1 200)
    two=$(least_of 3 sweep_seconds 2 200)
    empty=$(least_of 3 sweep_seconds 1 0)
    printf '\nWall-clock milliseconds for each run of a sweep: 2 cells and 1 UE, for 200 s and for none\n'
    printf '%12s %12s %9s %8s %12s %8s\n' '1 thread' '2 threads' ratio target overhead 'at most'
    printf '%12.2f %12.2f %9.2f %8s %12.2f %8s\n' "$one" "$two" "$(calculate "$one / $two")" 1.8 "$empty" 2
}

bench_python() {
    printf '\nSteps a second of the Gymnasium environment: 57 cells, and a decision for each of 30 UEs\n'
    PATH="$(realpath "$build"):$PATH" "$PYTHON" "$(dirname "$0")/environment.py" "$scenarios/../city.lua"
}

bench_features() { "$(dirname "$0")/features.sh" "$build"; }

bench_slider() { PATH="$(realpath "$build"):$PATH" node "$(dirname "$0")/slider.js"; }

# shellcheck source=tools/bench/scale.sh
source "$(dirname "$0")/scale.sh"

[ $# -gt 0 ] || set -- ns3 queue budget slot tcp beams secondary trees network sweep python channel buildings packets trace lessons growth threads city
for part; do "bench_$part"; done
