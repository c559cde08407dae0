# shellcheck shell=bash disable=SC2154 # a part of bench.sh, whose variables and functions it uses
# Large runs, threads, and how a run grows.

city=("$scenarios/metropolis.lua" --trace summary)

bench_city() {
    local one silent calls sites
    one=$(wall_s run "${city[@]}" --threads 1)
    silent=$(timed run "${city[@]}" --threads 2 | cut -d' ' -f2-)
    calls=$(timed run "${city[@]}" calls=true --threads 2 | cut -d' ' -f2-)
    beside 'Time simulated, with silent UEs' 60 s 'Time taken on two threads' "${silent% *}"
    beside 'Time simulated, with a call on every UE' 60 s 'Time taken on two threads' "${calls% *}"
    beside 'Memory, with a call on every UE' "${calls#* }" MB 'With silent UEs' "${silent#* }"
    beside 'Silent UEs, on one thread' "$one" s 'On two' "${silent% *}"
    rm -f "$scratch"/trace.db*
    for sites in 100 1000; do
        "$build/hosim" run "${city[0]}" ues=500 carrier.exact_sites=$sites -o "$scratch/trace.db" &>/dev/null
    done
    beside "SINRs of 500 UEs within 0.5 dB of the exact sum" "$(query 'SELECT 100 * avg(abs(a.sinr_db - b.sinr_db) < 0.5)
        FROM samples a JOIN samples b USING (t_ms, ue) WHERE a.run = 1 AND b.run = 2')" % All 100
}

# Usage: on_threads WORK COMMAND ARGUMENT...
on_threads() {
    local one two
    one=$(least_of 2 wall_s "${@:2}" --threads 1)
    two=$(least_of 2 wall_s "${@:2}" --threads 2)
    beside "$1, on one thread" "$one" s 'On two' "$two"
}

bench_threads() { on_threads '10 s of 20,000 calls in 600 cells' run "${city[@]}" sites=200 ues=20000 calls=true simulation.duration_s=10; }

bench_sweep() {
    on_threads 'A sweep of 1,000 short runs' sweep "$scenarios/line.lua" policy.a3.hysteresis_db=0:4.5:0.5 \
        policy.a3.ttt_ms=0:360:40 simulation.duration_s=100 --seeds 10
}

# Usage: tenfold WHAT SETTING FROM COMMAND ARGUMENT...
tenfold() {
    local few many
    few=$(least_of 2 timed "${@:4}" "$2=$3" --threads 1)
    many=$(least_of 2 timed "${@:4}" "$2=$((10 * $3))" --threads 1)
    awk -v row="$1\t$3" '{ printf "%s\t%.1f\t%.1f\n", row, $4 / $1, $6 / $3 }' <<<"$few $many"
}

bench_growth() {
    local crowd=(run "$scenarios/one_cell.lua" --trace summary)
    tenfold UEs ues 1000 run "${city[@]}" simulation.duration_s=20
    tenfold UEs ues 10000 run "${city[@]}" simulation.duration_s=5
    tenfold Sites sites 10 run "${city[@]}" ues=1000
    tenfold Sites sites 1000 run "${city[@]}" ues=1000
    tenfold Seconds simulation.duration_s 1000 run "${city[@]}" sites=3 ues=200 speed_kmh=100 measurement.sample_ms=200
    tenfold 'Calls in one cell' ues 1000 "${crowd[@]}"
    tenfold 'Downloads in one cell' ues 100 "${crowd[@]}" flow=tcp
    tenfold 'Flows of one UE' flows 100 "${crowd[@]}"
    tenfold Carriers carriers 10 "${crowd[@]}" cells=7 ues=300
    tenfold 'Tracked cells' measurement.tracked_cells 16 "${crowd[@]}" cells=2000 ues=500
    tenfold Buildings buildings 10000 run "$scenarios/town.lua" --trace summary
    tenfold 'Runs of a sweep' --seeds 500 sweep "$scenarios/line.lua" simulation.duration_s=20
    tenfold 'Trials of a search' --trials 20 tune "$scenarios/grid.lua" sites=3 ues=5 policy.a3.offset_db=0:9 \
        --maximise mean_rate_mbps --seeds 1
}
