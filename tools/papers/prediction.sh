#!/bin/bash
# TR 38.744's two cases under each predictor, beside a shorter time-to-trigger; see doc/prediction.md.
# Each setting trains a model of its own, on seeds that no run can have.
scenarios=(tr38744)
# shellcheck source=tools/papers/common.sh
. "$(dirname "$0")/common.sh"

# Usage: study TRACE ARGUMENT...
study() { sweep "$@" --first-seed 101 --seeds "${SEEDS:-20}"; }

predictors=prediction.predictor=hold,linear,trees,tcn

case_b() {
    study case_b case=b prediction.skipped_periods=0 policy.a3.ttt_ms=320,160
    study case_b case=b prediction.skipped_periods=1,2,4 $predictors
}

spawn study case_a case=a policy.a3.ttt_ms=320,160,0 $predictors
spawn case_b
collect

for trace in case_a case_b; do
    rows $trace results >$trace.tsv
    publish prediction.md $trace $trace.tsv
    report $trace.db
done
printf '\nThe tables are in %s.\n' "$PWD"
