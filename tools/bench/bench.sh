#!/bin/bash
# Usage: bench.sh BUILD [PART...]
# Times hosim beside its yardsticks, and prints the tables of doc/performance.md. A PART is one of
# those tables, or a function bench_PART that prints some of a table's rows.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

build=$1
shift
here=$(dirname "$0")
scenarios=$here/../../scenarios/bench
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

declare -A parts=(
    [machine]=machine
    [ns3]='races queue'
    [libraries]='trees network'
    [city]='city threads sweep'
    [costs]='budget slot channel packets tcp beams secondary buildings trace lessons dense'
    [growth]=growth [python]=python [slider]=slider
)
declare -A headers=(
    [ns3]='Work\tns-3\thosim\tTimes as fast'
    [libraries]='Microseconds for a row\tLibrary\thosim\tTimes as fast'
    [city]='Work\tFigure\tBeside\tIts figure\tRatio'
    [costs]='Work\tFigure\tBeside\tIts figure\tRatio'
    [growth]='Ten times as many\tFrom\tTime\tMemory'
)

calculate() { awk "BEGIN { printf \"%.6g\n\", $1 }"; }

# To three figures, without an exponent.
rounded() { awk "BEGIN { x = $1; d = 2 - int(log(x) / log(10) + 100) + 100; printf \"%.\" (d > 0 ? d : 0) \"f\", x }"; }

# Usage: faster WORK THEIRS OURS
faster() { printf '%s\t%s\t%s\t%s\n' "$1" "$(rounded "$2")" "$(rounded "$3")" "$(rounded "($2) / ($3)")"; }

# Usage: beside WORK FIGURE UNIT YARDSTICK ITS_FIGURE
beside() {
    printf '%s\t%s %s\t%s\t%s %s\t%s\n' "$1" "$(rounded "$2")" "$3" "$4" "$(rounded "$5")" "$3" "$(rounded "($2) / ($5)")"
}

# Other work on the machine only ever adds to a time.
least_of() {
    local tries=$1
    shift
    for ((; tries > 0; tries--)); do "$@"; done | sort -g | sed -n 1p
}

# Usage: timed COMMAND ARGUMENT...
# Runs a hosim command that writes a trace. Prints its CPU seconds, wall-clock seconds and megabytes.
timed() {
    local TIMEFORMAT='%3U %3S %3R'
    rm -f "$scratch"/trace.db*
    { time env time -o "$scratch/kb" -f %M "$build/hosim" "$@" -o "$scratch/trace.db" &>"$scratch/log"; } 2>"$scratch/s" ||
        { cat "$scratch/log" >&2 && return 1; }
    awk -v kb="$(<"$scratch/kb")" '{ print $1 + $2, $3, kb / 1024 }' "$scratch/s"
}

# The least CPU seconds of three runs on one thread, and the wall-clock seconds of one command.
cpu_s() { least_of 3 timed run "$@" --threads 1 | cut -d' ' -f1; }
wall_s() { timed "$@" | cut -d' ' -f2; }

query() { sqlite3 "$scratch/trace.db" "$1"; }

bench_machine() {
    printf 'Processor\tCores\tSystem\tCompiler\tns-3\tOpenBLAS kernels\n%s\t%s\t%s\t%s\t%s\t%s\n' \
        "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo)" "$(nproc)" "Debian $(</etc/debian_version)" \
        "${CC:-gcc} $("${CC:-gcc}" -dumpversion)" "$(dpkg-query -Wf '${source:Upstream-Version}' libns3-dev)" \
        "${OPENBLAS_CORETYPE:-detected}"
}

bench_python() { PATH="$(realpath "$build"):$PATH" "$PYTHON" "$here/environment.py" "$scenarios/../city.lua"; }
bench_slider() { PATH="$(realpath "$build"):$PATH" node "$here/slider.js"; }
bench_features() { "$here/features.sh" "$build"; }

# shellcheck source=tools/bench/peers.sh
source "$here/peers.sh"
# shellcheck source=tools/bench/costs.sh
source "$here/costs.sh"
# shellcheck source=tools/bench/scale.sh
source "$here/scale.sh"

[ $# -gt 0 ] || set -- machine ns3 libraries city costs growth python
for table; do
    if [ ! -v "parts[$table]" ]; then
        "bench_$table"
        continue
    fi
    {
        [ ! -v "headers[$table]" ] || printf '%b\n' "${headers[$table]}"
        for part in ${parts[$table]}; do "bench_$part"; done
    } >"$scratch/table"
    "$here/../gen/figures.sh" performance.md "$table" <"$scratch/table"
done
