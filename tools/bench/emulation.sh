#!/bin/sh
# Prints the goodput and the longest stall of Linux's TCP beside traffic.tcp's, across the same
# handovers. It runs in real time, for 90 s, and needs hosim, iperf3 and python3 on the PATH.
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
    sort -n | awk -v name="forwarding=$forwarding $1" '{ x[NR] = $1 }
        END { printf "%s: median %.4g of %d, from %.4g to %.4g\n", name, x[int((NR + 1) / 2)], NR, x[1], x[NR] }'
}

for forwarding in lossless false; do
    emulate --server 'iperf3 -s --logfile /dev/null' -- iperf3 -c 10.45.0.1 -R -C cubic -t 20 -f k |
        awk '/receiver/ { print $7 / 1000 }' | spread linux_mbps
    model simulation.warmup_s=0 goodput_mbps | spread model_mbps
    # iperf3 reports too coarsely to show a stall. The first 2 s, of slow start, are left out.
    emulate --server 'python3 download.py' -- python3 download.py 20 2 |
        awk '/^stall/ { print $2 }' | spread linux_stall_ms
    model simulation.warmup_s=2 max_gap_ms | spread model_stall_ms
done
