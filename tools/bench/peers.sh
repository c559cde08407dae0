# shellcheck shell=bash disable=SC2154 # a part of bench.sh, whose variables and functions it uses
# hosim beside other programs that do the same work.

# Usage: race WORK NS3_ARGUMENTS SECONDS SCENARIO...
race() {
    local work=$1 workload=$2 seconds=$3 theirs short long
    shift 3
    # shellcheck disable=SC2086 # several arguments
    theirs=$(least_of 2 "$build/bench/ns3_handover" $workload)
    short=$(cpu_s "$@" simulation.duration_s=1)
    long=$(cpu_s "$@" simulation.duration_s=$((seconds + 1)))
    faster "$work, ms a second" "1000 * $theirs" "1000 * ($long - $short) / $seconds"
}

bench_races() {
    race '2 cells, 1 UE' '0 1 20' 20000 "$scenarios/line.lua"
    race '21 cells, 50 UEs' '7 50 2' 1000 "$scenarios/grid.lua" sites=7 ues=50
    race '57 cells, 200 UEs' '19 200 0.4' 200 "$scenarios/grid.lua"
    race '21 saturated cells, 50 UEs' '7 50 1 saturated' 300 "$scenarios/grid.lua" sites=7 ues=50 bytes=1400 interval_ms=2
}

ns3_schedulers() {
    for scheduler in PriorityQueue Heap Map PriorityQueue; do "$build/bench/ns3_hold" $scheduler "$1" 2000000; done
}

bench_queue() {
    local pending theirs ours
    for pending in 1000 100000 1000000; do
        theirs=$(least_of 1 ns3_schedulers $pending)
        ours=$(least_of 3 "$build/bench/hold" $pending 2000000)
        faster "A queue of $pending events, ns an event" "$theirs" "$ours"
    done
}

bench_trees() {
    local times
    times=$("$build/bench/trees")
    faster '500 trees of depth 5 and 13 features, beside xgboost' "${times% *}" "${times#* }"
}

# PyTorch gets the same OpenBLAS, and a malloc that keeps its pages between batches.
bench_network() {
    local threads ours theirs blas
    blas=/usr/lib/$("${CC:-gcc}" -print-multiarch)/openblas-openmp
    for threads in 1 2; do
        ours=$("$build/bench/network" "$scratch/network" $threads)
        theirs=$(OMP_NUM_THREADS=$threads LD_LIBRARY_PATH=$blas MALLOC_TRIM_THRESHOLD_=1000000000 \
            MALLOC_MMAP_THRESHOLD_=30000000 /usr/bin/python3 "$here/network.py" "$scratch/network" $threads)
        faster "Training the TCN, beside PyTorch, threads: $threads" "${theirs% *}" "${ours% *}"
        faster "Running the TCN, beside PyTorch, threads: $threads" "${theirs#* }" "${ours#* }"
    done
}
