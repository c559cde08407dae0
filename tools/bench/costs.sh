# shellcheck shell=bash disable=SC2154 # a part of bench.sh, whose variables and functions it uses
# What each feature costs, beside a bare loop or a run without it.

bare_link_ns() { least_of 5 "$build/bench/bare"; }
bare_slot_ns() { least_of 5 "$build/bench/bare_slot"; }

bench_budget() {
    local link slot ours
    link=$(bare_link_ns)
    slot=$(bare_slot_ns)
    ours=$(cpu_s "$scenarios/grid.lua" shadowing=true simulation.duration_s=200)
    beside 'A second of 57 cells and 200 UEs with packets' "1000 * $ours / 200" ms 'The bare link budget and slot loop' \
        "57 * (200 * 200 * $link + 1000 * $slot) / 1e6"
}

# What saturating every cell adds to a run, with interference from the cells that send.
bench_slot() {
    local run=("$scenarios/grid.lua" sites=7 ues=63 bytes=1400 carrier.interference=load simulation.duration_s=200) busy idle
    busy=$(cpu_s "${run[@]}" interval_ms=2)
    idle=$(cpu_s "${run[@]}" interval_ms=1e6)
    beside 'A busy slot with 3 UEs, through PDCP and RLC' "($busy - $idle) * 1e9 / (21 * 200 * 1000)" ns 'The bare slot loop' \
        "$(bare_slot_ns)"
}

channel_cpu_s() { cpu_s "$scenarios/channel.lua" --trace summary "$@"; }

# Usage: dearest_link WORK SETTING...
dearest_link() {
    local start setting seconds
    start=$(channel_cpu_s simulation.duration_s=0)
    for setting in "${@:2}"; do
        # shellcheck disable=SC2086 # a list of words
        seconds=$(channel_cpu_s $setting simulation.duration_s=200)
        echo "$(calculate "($seconds - $start) * 1e9 / (57 * 200 * 25 * 200)") ${setting%% *}"
    done | sort -g | tail -n 1 >"$scratch/dearest"
    read -r seconds setting <"$scratch/dearest"
    beside "$1 (${setting#*=})" "$seconds" ns 'The bare link budget' "$(bare_link_ns)"
}

bench_channel() {
    local models
    mapfile -t models < <("$build/hosim" list pathloss | sed -n '/\.lua/d; /\.buildings/d; s/^pathloss\.\([a-z0-9_]*\).*/pathloss=\1/p')
    dearest_link 'A link, with the dearest path loss, antenna or shadowing' "${models[@]}" shadowing=independent \
        antenna=isotropic antenna=beams "antenna=file antenna.file.path=$here/../fuzz/seeds/msi/panel.msi"
    dearest_link 'A link, with the dearest fading' fading=blockage fading=rayleigh fading=rician
}

bench_packets() {
    local run=(pathloss=friis simulation.duration_s=400) without with kind
    without=$(channel_cpu_s "${run[@]}")
    for kind in cbr voice; do
        with=$(channel_cpu_s "${run[@]}" traffic=$kind)
        beside "A packet of traffic.$kind, with its slot" "($with - $without) * 1e9 / $(query 'SELECT sum(sent) FROM flows')" ns \
            'The bare slot loop' "$(bare_slot_ns)"
    done
}

bench_tcp() {
    local cell=("$scenarios/download.lua" simulation.duration_s=1000) steady download control
    steady=$(cpu_s "${cell[@]}" tcp=false)
    download=$(cpu_s "${cell[@]}")
    beside 'A second of a download in an LTE cell of 5 MHz' "$download" ms 'The same packets without TCP' "$steady"
    for control in cubic bbr; do
        beside "A TCP segment under $control, over a plain wire" "$(least_of 3 "$build/bench/tcp_wire" $control)" ns \
            'The bare slot loop' "$(bare_slot_ns)"
    done
}

bench_beams() {
    local run=("$scenarios/../fr2_mobility.lua" cars=200 simulation.duration_s=300) sectors beams
    sectors=$(cpu_s "${run[@]}" arrays=false)
    beams=$(cpu_s "${run[@]}" ue.panels=2)
    beside 'A second of 200 UEs with panels, in 21 cells of 64 beams' "$beams / 0.3" ms 'Plain sectors' "$sectors / 0.3"
}

bench_secondary() {
    local run=("$scenarios/two_legs.lua") flow legs one two
    for flow in voice full_buffer; do
        one=$(cpu_s "${run[@]}" flow=$flow)
        for legs in dual aggregated; do
            two=$(cpu_s "${run[@]}" flow=$flow legs=$legs)
            beside "A second of 200 UEs with $flow on two cells, $legs" "10 * $two" ms 'One serving cell' "10 * $one"
        done
    done
}

bench_buildings() {
    local town=("$scenarios/town.lua" --trace summary sites=57 sectors=1 side_m=3000 buildings=9000) model long short each=()
    for model in buildings uma; do
        long=$(cpu_s "${town[@]}" model=$model simulation.duration_s=400)
        short=$(cpu_s "${town[@]}" model=$model)
        each+=("($long - $short) * 1e9 / (57 * 200 * 25 * 400)")
    done
    beside 'A link among buildings, once they are set up' "${each[0]}" ns pathloss.uma "${each[1]}"
}

bench_trace() {
    local run=(run "$scenarios/channel.lua" traffic=cbr simulation.duration_s=100 --threads 1) summary full rows
    summary=$(least_of 3 wall_s "${run[@]}" --trace summary)
    full=$(least_of 3 wall_s "${run[@]}" --trace full)
    rows=$(query "SELECT ($(printf '(SELECT count(*) FROM %s) + ' measurements packets samples events) 0) / 1e6")
    beside "A run with a full trace of $(rounded "$rows") million rows" "$full" s 'Its summary alone' "$summary"
}

bench_lessons() {
    local lesson slowest empty
    slowest=$(for lesson in "$scenarios"/../lessons/*.lua; do least_of 10 wall_s run "$lesson"; done | sort -g | tail -n 1)
    empty=$(least_of 10 wall_s run "$scenarios/line.lua" simulation.duration_s=0)
    beside 'The slowest lesson, from start to finish' "1000 * $slowest" ms 'A run of no duration' "1000 * $empty"
}

# How well the network has learnt changes its decisions, but hardly their cost.
bench_dense() {
    local dense=$scenarios/../papers/dense.lua rss learned
    local hour=(run "$dense" simulation.duration_s=3600 --trace summary --threads 2)
    "$build/hosim" train "$dense" --policy ohmdlnn policy.ohmdlnn.records=20000 policy.ohmdlnn.epochs=8 \
        -o "$scratch/dense.model" &>/dev/null
    rss=$(wall_s "${hour[@]}" --policy rss)
    learned=$(wall_s "${hour[@]}" --policy ohmdlnn policy.ohmdlnn.model="$scratch/dense.model")
    beside 'An hour of 900 users under ohmdlnn, on two threads' "$learned" s 'The same under rss' "$rss"
}
