#!/bin/bash
# Usage: figures.sh PAGE NAME < TABLE
# Prints a table of measured figures, given as tab-separated lines under a header. With PUBLISH=1 it
# also writes it into doc/PAGE, between the lines "<!-- figures NAME -->" and "<!-- end -->".
set -euo pipefail

page=$(dirname "$0")/../../doc/$1
start="<!-- figures $2 -->"
table=$(cat)

[ "$(wc -l <<<"$table")" -gt 1 ] || { echo "There are no figures for $2." >&2; exit 1; }
grep -qxF -- "$start" "$page" || { echo "doc/$1 has no line $start." >&2; exit 1; }

awk -F '\t' '
    { line[NR] = $0; for (i = 1; i <= NF; i++) if (length($i) > width[i]) width[i] = length($i) }
    END {
        print ""
        for (row = 1; row <= NR; row++) {
            count = split(line[row], field)
            for (i = 1; i <= count; i++) printf (i == 1 ? "%-" : "  %") width[i] "s", field[i]
            print ""
        }
    }' <<<"$table"

[ "${PUBLISH:-}" = 1 ] || exit 0
markdown=$(sed 's/\t/ | /g; s/^/| /; s/$/ |/; 1{p; s/[^|]\+/---/g}' <<<"$table")
renewed=$(START=$start TABLE=$markdown awk '
    $0 == "<!-- end -->" { inside = 0 }
    !inside
    $0 == ENVIRON["START"] { inside = 1; print "\n" ENVIRON["TABLE"] "\n" }
    END { exit inside }' "$page")
printf '%s\n' "$renewed" >"$page"
