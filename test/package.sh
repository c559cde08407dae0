#!/bin/sh
# Usage: package.sh VERSION BUILD
# Installs what is built into a scratch folder, by `make install`, from the Debian packages and by
# pip, and uses each copy as a newcomer would.
set -eu

version=$1
build=$2
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
unset MAKEFLAGS MAKELEVEL

fail() {
    echo "test/package.sh: $*" >&2
    exit 1
}

# Usage: quietly COMMAND... Shows the output only of one that fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && fail "this failed: $*"; }
}

# Usage: expect TEXT COMMAND...
expect() {
    text=$1
    shift
    quietly "$@"
    grep -qF -- "$text" "$scratch/log" || { cat "$scratch/log" >&2 && fail "no \"$text\" from: $*"; }
}

# Usage: follow ARGUMENT... Runs `hosim new`, and then the commands that it prints.
follow() {
    hosim new "$@" >said
    sed 1d said | sh -e
}

# The program of the bridge's page, compiled once for both copies.
awk '/^```/ { inside = /cpp/; next } inside' doc/ns3.md >"$scratch/road.cc"
quietly g++ -std=c++17 -c "$scratch/road.cc" -o "$scratch/road.o"

# Usage: use PREFIX LIBDIR
use() (
    PATH=$1/bin:$PATH
    cd "$(mktemp -dp "$scratch")"

    # Nothing comes from the tree: neither a scenario nor a header.
    cp "$1/share/hosim/scenarios/highway.lua" "$1/share/hosim/scenarios/added.lua"
    expect 'Run 1 of added.db' hosim run added

    expect 'Run 1 of highway.db' hosim run highway
    expect 'Run 1 of uav.db' hosim run papers/uav --policy a3 simulation.duration_s=2
    quietly hosim report highway.db -o highway.html
    expect '</html>' cat highway.html

    expect 'policy patient' follow plugin patient
    expect "$scratch/" sh -c "$(sed -n 's/ -o patient.so$/ -M/p' said) | grep plugin.h"
    expect 'Run 3 of highway.db' follow plugin tunnel --kind pathloss

    for command in $(hosim --help | awk '/^  [a-z]/ { print $1 }'); do
        expect ".SS hosim $command" zcat -f "$1"/share/man/man1/hosim.1*
    done

    export PKG_CONFIG_PATH="$2/pkgconfig"
    expect "$version" pkg-config --modversion hosim-ns3
    # shellcheck disable=SC2046 # a list of words
    quietly g++ "$scratch/road.o" -o road $(pkg-config --libs hosim-ns3)
    quietly ./road
    expect '1,2,success' hosim query road.db --csv 'SELECT source, target, outcome FROM handovers'
)

# Usage: use_python PREFIX FOLDER. Debian's Python has no Gymnasium, and must do without.
use_python() (
    cd "$(mktemp -dp "$scratch")"
    expect "$2/hosim/__init__.py ['complete']" env PATH="$1/bin" PYTHONPATH="$2" /usr/bin/python3 -c \
        'import hosim; print(hosim.__file__, list(hosim.run("two_cells")["summary"]["status"]))'
)

# Staged, with a LIBDIR of its own, and then moved.
places="DESTDIR=$scratch/stage PREFIX=/opt/hosim LIBDIR=lib64"
# shellcheck disable=SC2086 # a list of words
quietly make install-ns3 BUILD="$build" $places
mv "$scratch/stage/opt/hosim" "$scratch/moved"
use "$scratch/moved" "$scratch/moved/lib64"
mv "$scratch/moved" "$scratch/stage/opt/hosim"
# shellcheck disable=SC2086
quietly make uninstall $places
left=$(cd "$scratch/stage" && find . ! -type d)
[ "$left" = ./opt/hosim/share/hosim/scenarios/added.lua ] || fail "uninstalling left: $left"
echo "Installed, moved and uninstalled: passed"

# Unpacked in a root of their own, to which the system's search paths are pointed.
quietly tools/package/deb.sh "$version" "$scratch/deb" "$build"
for package in "$scratch"/deb/*.deb; do
    dpkg-deb --extract "$package" "$scratch/root"
done
expect libopenblas0-openmp dpkg-deb --field "$scratch"/deb/libhosim0_*.deb Depends
LD_LIBRARY_PATH=$scratch/root/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)
export LD_LIBRARY_PATH PKG_CONFIG_SYSROOT_DIR="$scratch/root"
use "$scratch/root/usr" "$LD_LIBRARY_PATH"
use_python "$scratch/root/usr" "$scratch/root/usr/lib/python3/dist-packages"
echo "Debian packages: passed"

# The last commit, with the dependencies that the system has.
[ -e .git ] || exit 0
expect "hosim-$version" /usr/bin/python3 -m pip install --no-index --no-deps --no-build-isolation \
    --target "$scratch/pip" "git+file://$PWD#subdirectory=tools/python"
use_python "$scratch/root/usr" "$scratch/pip"
echo "pip, from a git URL: passed"
