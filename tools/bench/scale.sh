# shellcheck shell=bash disable=SC2154 # a part of bench.sh, whose variables and functions it uses
# What a link, a packet and a row cost, and how a run grows.

query() { "$build/hosim" query "$scratch/trace.db" "$1" --csv | sed -n 2p | tr -d '\r'; }

# Usage: hosim_time FORMAT ARGUMENT...
# Time and memory of `hosim run`, in a format of time(1).
hosim_time() {
    local format=$1
    shift
    rm -f "$scratch"/trace.db*
    env time -o "$scratch/time" -f "$format" "$build/hosim" run "$@" -o "$scratch/trace.db" >/dev/null 2>&1
    cat "$scratch/time"
}

channel_cpu() { least_of 3 hosim_cpu "$scenarios/channel.lua" --trace summary "$@"; }

bench_channel() {
    local seconds=200 setting start
    local settings=(shadowing=independent antenna=isotropic antenna=beams
        "antenna=file antenna.file.path=$scenarios/../../tools/fuzz/seeds/msi/panel.msi"
        fading=blockage fading=rayleigh fading=rician)
    start=$(channel_cpu simulation.duration_s=0)
    printf '\nCPU nanoseconds for each link of a whole run: at most 10, or 20 with fast fading\n'
    for setting in $("$build/hosim" list pathloss | sed -n '/\.lua/d; /\.buildings/d; s/^pathloss\.\([a-z0-9_]*\).*/pathloss=\1/p') \
        "${settings[@]}"; do
        # shellcheck disable=SC2086 # a list of words
        printf '%-32s %6.1f\n' "${setting%% *}" "$(calculate "($(channel_cpu $setting \
            simulation.duration_s=$seconds) - $start) * 1e9 / (57 * 200 * 25 * $seconds)")"
    done
}

bench_buildings() {
    local town=("$scenarios/town.lua" --trace summary) count model each=()
    printf '\nSetting up 300 sites among buildings, on one thread: at most 60 s and 2,000 MB\n'
    printf '%12s %12s %12s\n' buildings seconds MB
    for count in 10000 100000; do
        hosim_time '%U %S %M' "${town[@]}" buildings=$count --threads 1 |
            awk -v count=$count '{ printf "%12d %12.1f %12.0f\n", count, $1 + $2, $3 / 1024 }'
    done
    town+=(sites=57 sectors=1 side_m=3000 buildings=9000)
    for model in uma buildings; do
        each+=("$(calculate "($(least_of 3 hosim_cpu "${town[@]}" model=$model simulation.duration_s=400) - \
            $(least_of 3 hosim_cpu "${town[@]}" model=$model)) * 1e9 / (57 * 200 * 25 * 400)")")
    done
    printf '\nCPU nanoseconds for each link after that\n'
    printf '%12s %12s %9s %8s\n' uma buildings ratio 'at most'
    printf '%12.1f %12.1f %9.2f %8s\n' "${each[@]}" "$(calculate "${each[1]} / ${each[0]}")" 2
}

bench_packets() {
    local run=(pathloss=friis simulation.duration_s=400) without with kind
    without=$(channel_cpu "${run[@]}")
    printf '\nCPU nanoseconds that a packet adds to a run: at most 100\n'
    for kind in cbr poisson on_off voice; do
        with=$(channel_cpu "${run[@]}" traffic=$kind)
        printf '%-32s %6.1f\n' "traffic.$kind" \
            "$(calculate "($with - $without) * 1e9 / $(query 'SELECT sum(sent) FROM flows')")"
    done
}

bench_trace() {
    local run=("$scenarios/channel.lua" traffic=cbr simulation.duration_s=100 --trace full --threads 1) wall_s rows
    wall_s=$(least_of 3 hosim_time %e "${run[@]}")
    rows=$(query "SELECT $(printf '(SELECT count(*) FROM %s) + ' measurements packets samples events) 0")
    printf '\nMillions of rows a second, by the wall clock, of a whole run with a full trace: at least 1.5\n'
    printf '%-32s %6.2f\n' "$rows rows" "$(calculate "$rows / $wall_s / 1e6")"
}

bench_lessons() {
    printf '\nWall-clock milliseconds for a lesson, from start to finish: under 30\n'
    for lesson in "$scenarios"/../lessons/*.lua; do
        printf '%-32s %6.0f\n' "${lesson##*/}" "$(calculate "$(least_of 10 hosim_wall run "$lesson") * 1000")"
    done
}

# Usage: tenfold NAME SMALL LARGE SETTING...
tenfold() {
    local name=$1 small=$2 large=$3 few many
    shift 3
    set -- "$scenarios/metropolis.lua" --trace summary --threads 1 "$@"
    read -ra few < <(least_of 2 hosim_time '%e %M' "$@" "$name=$small")
    read -ra many < <(least_of 2 hosim_time '%e %M' "$@" "$name=$large")
    printf '%-44s %6.1f %8.2f\n' "$name, $small to $large" "$(calculate "${many[0]} / ${few[0]}")" \
        "$(calculate "${many[1]} / ${few[1]}")"
}

sweep_of() { hosim_wall sweep "$scenarios/line.lua" simulation.duration_s=20 --seeds "$1" --threads 1; }

bench_growth() {
    printf '\nTen times as much, on one thread: at most 12 times the time\n%-44s %6s %8s\n' '' time memory
    tenfold ues 1000 10000 simulation.duration_s=40
    tenfold ues 10000 100000 simulation.duration_s=10
    tenfold sites 10 100 ues=2000
    tenfold sites 100 1000 ues=2000
    tenfold sites 1000 10000 ues=2000
    tenfold simulation.duration_s 100 1000 ues=1000
    tenfold simulation.duration_s 3000 30000 sites=3 ues=200 speed_kmh=100 measurement.sample_ms=200
    printf '%-44s %6.1f\n' 'runs, 500 to 5000' \
        "$(calculate "$(least_of 2 sweep_of 5000) / $(least_of 2 sweep_of 500)")"
}

bench_city() {
    local run=("$scenarios/metropolis.lua" --trace summary) one two sites
    read -ra one < <(hosim_time '%e %M' "${run[@]}" --threads 1)
    read -ra two < <(hosim_time '%e %M' "${run[@]}" --threads 2)
    rm -f "$scratch"/trace.db*
    for sites in 100 1000; do
        "$build/hosim" run "${run[0]}" ues=500 carrier.exact_sites=$sites -o "$scratch/trace.db" >/dev/null 2>&1
    done
    printf '\n60 s of 3,000 cells and 100,000 UEs\n'
    printf '%-32s %6.1f\n' 'seconds, 1 thread' "${one[0]}" 'seconds, 2 threads (under 60)' "${two[0]}" \
        'MB (under 2,000)' "$(calculate "${two[1]} / 1024")" \
        '% of SINRs within 0.5 dB (95)' "$(query 'SELECT 100 * avg(abs(a.sinr_db - b.sinr_db) < 0.5)
            FROM samples a JOIN samples b USING (t_ms, ue) WHERE a.run = 1 AND b.run = 2')"
    printf '%-32s %6.2f\n' 'ratio (at least 1.7)' "$(calculate "${one[0]} / ${two[0]}")"
}

bench_threads() {
    local run=("$scenarios/metropolis.lua" --trace summary simulation.duration_s=30 ues=20000) setting
    printf '\nOne thread against two, with 20,000 UEs for 30 s: at least 1.7\n'
    for setting in 'sites=1000 speed_kmh=30' 'sites=1000 speed_kmh=3' 'sites=100 speed_kmh=30'; do
        # shellcheck disable=SC2086 # a list of words
        printf '%-32s %6.2f\n' "$setting" "$(calculate "$(least_of 2 hosim_time %e "${run[@]}" $setting --threads 1) /\
            $(least_of 2 hosim_time %e "${run[@]}" $setting --threads 2)")"
    done
}
