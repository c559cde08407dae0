#!/bin/bash
# Submits a sweep as Slurm job arrays, a task for each shard, and a job that merges them when all
# have ended. Run again, it does only what is missing. The nodes must share this folder and hosim.
set -euo pipefail

submit() {
    local options=() arrays=() array merge most before
    while [[ ${1:-} == -* ]]; do
        options+=("$1")
        shift
    done
    if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ || " $* " == *" -o "* ]]; then
        echo "Usage: $0 [--SBATCH_OPTION=VALUE...] SHARDS TRACE SCENARIO [SWEEP_ARGUMENT...]" >&2
        exit 2
    fi
    local shards=$1 trace=$2
    shift 2

    hosim sweep "$@" --count >/dev/null # so that a mistake is reported before anything queues
    # An index must be under MaxArraySize, and max_array_tasks may allow still fewer.
    most=$(scontrol show config | awk '$1 == "MaxArraySize" { most = $3 - 1 }
        match($0, /max_array_tasks=[0-9]+/) { tasks = substr($0, RSTART + 16, RLENGTH - 16) + 0 }
        END { print (tasks && tasks < most ? tasks : most + 0) }')
    if ((most < 1)); then
        echo "This cluster's MaxArraySize allows no job array." >&2
        exit 2
    fi
    mkdir -p "$trace.shards"
    rm -f "$trace.shards"/*.done
    for ((before = 0; before < shards; before += most)); do
        array=$(sbatch --parsable --job-name=hosim-sweep "${options[@]}" \
            --array="1-$((shards - before < most ? shards - before : most))" \
            --output="$trace.shards/job-%A_%a.log" "$0" --as-shard "$before" "$shards" "$trace" "$@")
        arrays+=("${array%%;*}") # a cluster's name may follow
    done
    merge=$(sbatch --parsable --job-name=hosim-merge "${options[@]}" \
        --dependency="afterany$(printf ':%s' "${arrays[@]}")" \
        --output="$trace.shards/merge.log" "$0" --as-merge "$shards" "$trace")
    echo "Job ${arrays[*]} runs $shards shards, and job ${merge%%;*} merges them; see $trace.shards/merge.log."
}

# SQLite's locks and write-ahead log are slow or unsound on a network's disk, so a shard is written on
# the node's own. It is copied back also when it fails, or when Slurm ends it.
shard() {
    local number=$(($1 + SLURM_ARRAY_TASK_ID)) shards=$2 status=0 own
    local name=$3.shards/$number-of-$shards
    shift 3
    exec >"$name.log" 2>&1
    scratch=$(mktemp -d -p "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}")
    trap 'rm -rf "$scratch"' EXIT
    own=$scratch/shard.db
    [[ ! -e $name.db ]] || cp "$name.db" "$own"

    trap : TERM # Slurm signals hosim too, which then closes its trace
    hosim sweep --threads "${SLURM_CPUS_PER_TASK:-1}" "$@" --shard "$number/$shards" -o "$own" || status=$?
    if [[ -s $own-wal ]]; then # it was killed
        hosim merge "$own" -o "$scratch/whole.db"
        own=$scratch/whole.db
    fi
    cp "$own" "$name.part"
    mv "$name.part" "$name.db"
    ((status)) || touch "$name.done"
    return $status
}

# What there is gets merged, but the job fails unless every shard did all of its runs.
merge() {
    local shards=$1 trace=$2 shard status=0
    for ((shard = 1; shard <= shards; shard++)); do
        if [[ ! -e $trace.shards/$shard-of-$shards.done ]]; then
            echo "Shard $shard is not complete; see $trace.shards/$shard-of-$shards.log." >&2
            status=1
        fi
    done
    hosim merge "$trace.shards"/*-of-"$shards".db -o "$trace"
    return $status
}

case ${1:-} in
--as-shard) shard "${@:2}" ;;
--as-merge) merge "${@:2}" ;;
*) submit "$@" ;;
esac
