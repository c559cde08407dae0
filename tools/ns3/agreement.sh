#!/bin/bash
# Usage: agreement.sh BUILD FOLDER SECONDS SEED
# Runs 21 cells and 50 UEs in hosim, and in ns-3 with ns-3's own A3, and pairs their handovers.
# It fails if under 95% of either's have a partner under the matched settings.
set -euo pipefail

here=$(realpath "$(dirname "$0")/agreement")
PATH=$(realpath "$1"):$(realpath "$1")/ns3:$PATH
mkdir -p "$2"
cd "$2"
rm -f paths.db hosim.db

# An exported path cuts corners between samples, so hosim too follows the file.
run() { hosim run "$here/grid.lua" "simulation.duration_s=$seconds" --seed "$seed" "$@" >/dev/null; }
seconds=$3 seed=$4
run -o paths.db
hosim export paths.db --movement >ues.ns_movements
run -o hosim.db "movement=$PWD/ues.ns_movements"
run -o hosim.db "movement=$PWD/ues.ns_movements" matched=false
sqlite3 -separator ' ' hosim.db 'SELECT x_m, y_m, z_m, azimuth_deg FROM cells WHERE run = 1 ORDER BY cell' >cells.txt
sqlite3 hosim.db "SELECT cell FROM events WHERE run = 1 AND kind = 'attach' ORDER BY ue" >ues.txt

xargs network "--duration=$seconds" <"$here/ns3_options.txt" >ns3.csv

sqlite3 hosim.db 'CREATE TABLE ns3 (t_ms REAL, ue INTEGER, source INTEGER, target INTEGER)' \
    '.import --csv --skip 1 ns3.csv ns3' ".read '$here/pairs.sql'"
sqlite3 -header -tabs hosim.db 'SELECT * FROM agreement' | "$here/../../gen/figures.sh" validation.md agreement
echo
echo 'Those without a partner:'
hosim query hosim.db 'SELECT * FROM pairs WHERE apart_ms IS NULL OR apart_ms > 200.01 ORDER BY settings, ue, t_ms'
[ "$(sqlite3 hosim.db "SELECT count(*) FROM agreement WHERE settings = 'matched' AND within_a_period >= 0.95 * handovers")" = 2 ]
