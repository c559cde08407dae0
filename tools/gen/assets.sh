#!/bin/sh
# Writes the given text files as C, for core/base/asset.h.
set -eu

echo '#include "core/base/asset.h"'
echo 'const struct ho_asset ho_assets[] = {'
for file; do
    echo "{ \"$file\", \"\""
    od -An -v -to1 "$file" | sed 's/ /\\/g; s/.*/"&"/'
    echo '},'
done
echo '{ 0 } };'
