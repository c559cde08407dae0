# shellcheck shell=bash
# Every way in which play.sh departs from what a page says. All other commands run as written.

# A block is reported by the last of its notes in the alphabet.
scaled_down() { echo "scaled down" >>"$NOTES/how"; }
only_checked() { echo "with a target only checked" >>"$NOTES/how"; }

# A long study runs with smaller settings, which replace its own of the same names.
hosim() {
    local smaller=() words=() word
    case "$*" in
    serve\ *) serve_until_ready "${@:2}"; return ;;
    emulate\ *) can_emulate || return 0 ;;
    tune*tr36839*) smaller=(ues=6 --trials 8 --seeds 1 --fresh-seeds 2) ;;
    run*city*--trace\ full*) smaller=(simulation.duration_s=3) ;;
    tune*dense*) smaller=(--trials 3 --fresh-seeds 2) ;;
    records*dense*) smaller=(simulation.duration_s=7 policy.tree.{records=1000,episodes=5}) ;;
    run*uav*prqf*) smaller=(policy.prqf.{episodes=2,rounds=10}) ;;
    esac
    [ ${#smaller[@]} = 0 ] || scaled_down
    for word; do
        [[ " ${smaller[*]}" == *" ${word%%=*}="* ]] || words+=("$word")
    done
    command hosim "${words[@]}" "${smaller[@]}"
}

# Not every machine gives namespaces and a TUN device.
can_emulate() {
    [[ $(command hosim emulate two_cells -o "$NOTES/trial.db" -- true 2>&1) != *'emulation needs'* ]] ||
        { echo "without emulation, which this machine refuses" >>"$NOTES/how" && false; }
}

# The reader would open the address, and then press Ctrl-C.
serve_until_ready() {
    local ready server
    exec {server}< <(exec hosim serve "$@")
    read -r -u "$server" ready
    kill -INT $!
    wait $!
    [[ $ready == *http://127.0.0.1:* ]]
}

# The tree's targets install packages, take minutes or run these very tests. So they must only exist.
make() {
    local word
    only_checked
    [ -f "$NOTES/rules" ] || env -u MAKEFLAGS -u MAKELEVEL make -C "$SOURCE" -pq clean >"$NOTES/rules" || true
    for word; do
        case $word in
        SUITE=*) find "$SOURCE/test" -name '*.c' -printf 'test/%P\n' | grep -F "${word#*=}" ;;
        PART=*) grep -w "${word#*=}" "$SOURCE/tools/bench/bench.sh" ;;
        *=*) ;;
        paper-*) test -x "$SOURCE/tools/papers/${word#*-}.sh" ;;
        *) grep "^$word:" "$NOTES/rules" ;;
        esac || { echo "make knows nothing of $word" >&2 && return 1; }
    done >/dev/null
}

# No page may change this machine or reach another.
for program in sudo apt apt-get dpkg pip ssh curl wget; do
    eval "$program() { echo '$program needs a rule in test/manual/stand_ins.sh'; return 1; }"
done

# A cluster is this machine, so the options that choose others are dropped.
parallel() {
    scaled_down
    command parallel --workdir .
}

sbatch() {
    local tasks=1
    scaled_down
    while [[ $1 == --* ]]; do
        [[ $1 != --array=* ]] || tasks=${1##*-}
        shift
    done
    for task in $(seq "$tasks"); do
        SLURM_ARRAY_TASK_ID=$task "$@" >&2 || return
    done
    echo 1
}

scontrol() { echo "MaxArraySize = 1001"; }

export -f scaled_down parallel sbatch scontrol
