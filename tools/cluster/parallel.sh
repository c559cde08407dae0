#!/bin/bash
# Runs a sweep in shards under GNU parallel, a core each, and merges them. Run again, it does only
# what is missing. Other machines need hosim on their PATH, and this folder at the same path.
set -euo pipefail

options=()
while [[ ${1:-} == -* ]]; do
    options+=("$1")
    shift
done
if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ || " $* " == *" -o "* ]]; then
    echo "Usage: $0 [--PARALLEL_OPTION=VALUE...] SHARDS TRACE SCENARIO [SWEEP_ARGUMENT...]" >&2
    exit 2
fi
shards=$1 trace=$2
shift 2

hosim sweep "$@" --count >/dev/null # so that a mistake is reported once
mkdir -p "$trace.shards"

# Whole commands go in on standard input, where parallel leaves a Lua table's {} alone.
status=0
for ((shard = 1; shard <= shards; shard++)); do
    printf '%q ' hosim sweep --threads 1 "$@" --shard "$shard/$shards" -o "$trace.shards/$shard-of-$shards.db"
    echo
done | PARALLEL_SHELL=bash parallel --workdir . "${options[@]}" || status=1

hosim merge "$trace.shards"/*-of-"$shards".db -o "$trace"
exit $status
