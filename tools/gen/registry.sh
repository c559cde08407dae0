#!/bin/sh
# Writes, as C, the list of the modules and topics that the given sources define.
set -eu

modules=$(sed -n 's/^HO_MODULE(\([a-z_]*\), *\([a-z0-9_]*\)).*/\2 \1/p' "$@" | LC_ALL=C sort)
topics=$(sed -n 's/^HO_TOPIC(\([a-z0-9_]*\),.*/\1/p' "$@")

echo '#include "core/module/module.h"'
echo "$modules" | sed 's/\(.*\) \(.*\)/extern const struct \2 ho_\1;/'
echo "$topics" | sed 's/.*/extern const struct ho_topic ho_&_topic;/'
echo 'const struct ho_registry ho_builtin_registry = { (const struct ho_module *const[]){'
echo "$modules" | sed 's/\(.*\) .*/(const struct ho_module *)\&ho_\1,/'
echo '0 }, (const struct ho_topic *const[]){'
echo "$topics" | sed 's/.*/\&ho_&_topic,/'
echo '0 }, 0 };'
