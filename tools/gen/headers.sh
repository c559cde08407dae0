#!/bin/sh
# Usage: headers.sh BUILD
# Joins the public parts of the tree's headers into the few that are installed. Writes the list of symbols that they
# declare, and as C the number of their interface.
set -eu

out=$1/include/hosim
seen=" "

# Prints a header after those that it includes, once, and only as far as the line that starts its private part.
join() {
    case $seen in *" $1 "*) return ;; esac
    seen="$seen$1 "
    # shellcheck disable=SC2013 # paths have no spaces
    for inner in $(sed -n 's/^#include "\(.*\)"/\1/p' "$1"); do
        join "$inner"
    done
    sed "/^#pragma once/d; /^#include \"/d; /^\/\* The library's own/,\$d" "$1"
}

mkdir -p "$out"
cp tools/library/hosim.h "$out"
{ echo '#pragma once' && join tools/library/module.h; } >"$out/module.h"
{ printf '#pragma once\n#include <hosim/module.h>\n' && join models/policy/policy.h; } >"$out/policy.h"
{ printf '#pragma once\n#include <hosim/policy.h>\n' && join tools/library/plugin.h; } >"$out/plugin.h"

# Comments, layout and the help texts of parameters and fields are no part of the interface.
interface=$(cat "$out/module.h" "$out/policy.h" "$out/plugin.h" | tr -d '\\\n' |
    sed -E 's,/\*([^*]|\*[^/])*\*/,,g; s/"[^"]*"\)//g; s/ //g' | cksum | cut -d' ' -f1)
sed -i "s/@INTERFACE@/$interface/" "$out/module.h"
echo "const char ho_interface[] = \"$interface\";" >"$1/gen/interface.c"

{
    echo 'HOSIM_0 { global:'
    printf '#include "%s"\n' hosim/hosim.h hosim/plugin.h traces/study/ns3.h | "${CC:-gcc}" -I. -I"$1/include" -E -P -x c - |
        grep -oE '\bho_\w+' | sort -u | sed 's/$/;/'
    echo 'local: *; };'
} >"$1/gen/exports.map"
