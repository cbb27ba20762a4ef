#!/bin/sh
# Lists what the libraries in a folder export, each under its soname. After a deliberate change:
#   tests/package/exports.sh build/lib > tests/package/exports.txt
set -eu
export LC_ALL=C
for library in "$1"/libassay*.so; do
    objdump -p "$library" | awk '$1 == "SONAME" { print $2 }'
    nm -D --defined-only --format=just-symbols "$library" | sort | sed 's/^/    /'
done
