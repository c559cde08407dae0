#!/bin/sh
# Prints the goodput and the longest stall of Linux's TCP beside traffic.tcp's, across the same
# handovers. It runs in real time, for 90 s, and needs hosim, iperf3 and python3 on the PATH.
# With PUBLISH=1 it writes the table of doc/emulation.md.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
cp "$here/emulation.lua" "$here/download.py" .

# Now and then a run has a far longer stall, so one seed would tell little.
emulate() {
    for seed in 1 2 3 4 5 6 7; do
        hosim emulate emulation.lua "forwarding=$forwarding" --seed $seed -o "linux$seed.db" "$@" >"linux$seed.txt" &
    done
    wait
    cat linux?.txt
}

model() {
    hosim sweep emulation.lua "forwarding=$forwarding" ends=tcp simulation.duration_s=20 "$1" --seeds 7 -o model.db >/dev/null
    hosim query model.db --csv "SELECT $2 FROM flows" | tail -n +2
    rm model.db
}

spread() {
    sort -n | awk '{ x[NR] = $1 } END { printf "\t%.4g (%.4g to %.4g)", x[int((NR + 1) / 2)], x[1], x[NR] }'
}

{
    printf 'Forwarding\tLinux, Mbit/s\thosim, Mbit/s\tLinux stall, ms\thosim stall, ms\n'
    for forwarding in lossless false; do
        printf %s $forwarding
        emulate --server 'iperf3 -s --logfile /dev/null' -- iperf3 -c 10.45.0.1 -R -C cubic -t 20 -f k |
            awk '/receiver/ { print $7 / 1000 }' | spread
        model simulation.warmup_s=0 goodput_mbps | spread
        # iperf3 reports too coarsely to show a stall. The first 2 s, of slow start, are left out.
        emulate --server 'python3 download.py' -- python3 download.py 20 2 | awk '/^stall/ { print $2 }' | spread
        model simulation.warmup_s=2 max_gap_ms | spread
        echo
    done
} >table.tsv
"$here/../gen/figures.sh" emulation.md linux <table.tsv
