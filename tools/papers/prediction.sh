#!/bin/bash
# TR 38.744's two cases under each predictor, beside a shorter time-to-trigger; see doc/prediction.md.
# Each setting trains a model of its own, on seeds that no run can have.
scenarios=(tr38744)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

# Usage: judge TRACE ARGUMENT...
judge() {
    sweep "$@" prediction.predictor=hold,linear,trees,tcn --first-seed 101 --seeds "${SEEDS:-20}" >/dev/null
    printf '\n== %s ==\n' "$1"
    hosim compare "$1.db" rsrp_error_db event_f1 handovers failures ping_pongs --markdown \
        --baseline prediction.predictor=hold | tee "$1.txt"
    report "$1.db"
}

judge ahead case=a policy.a3.ttt_ms=320,160,0
judge ahead_by_speed case=a speed_kmh=60,120
judge skipped case=b prediction.skipped_periods=1,2,4
judge skipped_by_speed case=b speed_kmh=30,90

printf '\n== Nothing skipped ==\n'
sweep unskipped case=b prediction.skipped_periods=0 policy.a3.ttt_ms=320,160 --first-seed 101 --seeds "${SEEDS:-20}" >/dev/null
hosim compare unskipped.db event_f1 handovers failures ping_pongs --markdown | tee unskipped.txt
printf '\nThe tables are in %s.\n' "$PWD"
