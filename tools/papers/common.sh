# What the papers' scripts share. Each is run as SCRIPT BUILD, and writes to BUILD/papers/NAME,
# with any `variant` of its own after that name.
# Its sweeps do only what is missing, so it can be stopped and run again.
# shellcheck shell=bash
set -euo pipefail
export LC_ALL=C

paper=$(basename "$0" .sh)
queries=$(realpath "$(dirname "$0")/$paper")
figures=$(realpath "$(dirname "$0")/../gen/figures.sh")
library=$(realpath "$(dirname "$0")/../../scenarios")
scenario_path() { echo "$library/$1.lua"; }

# A script that uses others than its namesake lists them first, and starts with the first.
[ -v scenarios ] || scenarios=("papers/$paper")
scenario=$(scenario_path "${scenarios[0]}")
PATH=$(realpath "$1"):$(realpath "$1")/bench:$PATH
mkdir -p "$1/papers/$paper${variant:-}"
cd "$1/papers/$paper${variant:-}"

# Only a study of the default size may write into the manual.
[ -z "${variant:-}${SEEDS:-}${MAPS:-}${GRID:-}" ] || export PUBLISH=

# Usage: scripts FILE. Prints that script and all that it includes.
scripts() {
    local included
    cat "$1"
    sed -n 's/.*include *(*"\([^"]*\)".*/\1/p' "$1" | while read -r included; do
        scripts "$(dirname "$1")/$included"
    done
}

# Traces from another build or script would mix old results with new.
stamp=$({ cat "$(command -v hosim)" && for each in "${scenarios[@]}"; do scripts "$(scenario_path "$each")"; done; } | sha256sum)
[ "$stamp" = "$(cat .stamp 2>/dev/null)" ] || rm -f ./*.db ./*.db-* ./*.model ./*.[ct]sv ./*.html ./*.txt
echo "$stamp" >.stamp

# Usage: spawn COMMAND... Starts it in the background once a core is free, since training and tuning use
# only one for most of their time. Jobs must not share a trace. `collect` waits, and fails if any job did.
rm -f .failed
spawn() {
    while [ "$(jobs -rp | wc -l)" -ge "$(nproc)" ]; do wait -n || true; done
    [ ! -e .failed ] || collect
    (
        trap - INT
        trap '[ $? = 0 ] || touch .failed' EXIT
        "$@" >/dev/null
    ) &
}
collect() { wait && [ ! -e .failed ]; }

# Usage: sweep TRACE ARGUMENT...
sweep() { hosim sweep "$scenario" "${@:2}" -o "$1.db"; }

# Usage: keep FILE COMMAND... Saves the command's output, unless an earlier run did.
keep() { [ -f "$1" ] || { "${@:2}" >"$1.part" && mv "$1.part" "$1"; }; }

# Usage: train MODEL ARGUMENT... Makes MODEL.model, unless an earlier run did.
train() { [ -f "$1.model" ] || hosim train "$scenario" "${@:2}" --threads 1 -o "$1.model" >/dev/null; }

# Usage: report FILE [INDICATOR...]. Draws NAME.db as NAME.html, or NAME.model as NAME.model.html.
report() { hosim report "$@" -o "${1%.db}.html" >/dev/null; }

# Usage: query_text QUERY [NAME=VALUE...]. Prints with.sql and that query, with VALUE for each :NAME.
# In them `interval(COLUMN, DIGITS)` is the mean and the half-width of its 95% interval, as text.
query_text() {
    local text setting
    text=$(grep -hv '^--' "$queries/with.sql" "$queries/$1.sql")
    for setting in "${@:2}"; do text=${text//":${setting%%=*}"/"${setting#*=}"}; done
    sed -E "s/interval\(([a-z0-9_.]+), ([0-9])\)/iif(count(\1), format('%.\2f ± %.\2f', avg(\1), ci95(\1)), NULL)/g" <<<"$text"
}

# Usage: save TRACE QUERY. Writes QUERY.csv.
save() { hosim query "$1.db" --csv "$(query_text "$2")" >"$2.csv"; }

# The same, and prints it under its first comment.
show() {
    save "$@"
    printf '\n%s\n' "$(sed -n '1s/^-- //p' "$queries/$2.sql")"
    hosim query "$1.db" "$(query_text "$2")"
}

# Usage: rows TRACE QUERY [NAME=VALUE...]. Prints the result with tabs between the fields, and without
# CSV's quotes or the apostrophes that guard spreadsheets.
rows() {
    hosim query "$1.db" --csv "$(query_text "${@:2}")" |
        awk -F '"' -v OFS= '{ for (i = 1; i <= NF; i += 2) gsub(/,/, "\t", $i) } 1' | sed "s/\r//; s/\(^\|\t\)'/\1/g"
}

# Usage: publish PAGE NAME FILE... Joins those files of `rows` under one header, as that page's table NAME.
publish() {
    printf '\ndoc/%s: %s' "$1" "$2"
    awk 'NR == 1 || FNR > 1' "${@:3}" | "$figures" "$1" "$2"
}

# Usage: tabulate PAGE TRACE QUERY. Publishes one query's result under its name.
tabulate() {
    rows "$2" "$3" >"$3.tsv"
    publish "$1" "$3" "$3.tsv"
}
