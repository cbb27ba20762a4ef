#!/bin/sh
# Builds the rasterizer alone in several ways, and checks its pinned hash in each.
#
#   matrix.sh BUILD_FOLDER [VARIANT...]
#
# A variant is gcc, clang or arm64, then -O0 or -O3; by default all six run. arm64 needs Debian's
# gcc-aarch64-linux-gnu and qemu-user.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
folder=${1:?usage: matrix.sh BUILD_FOLDER [VARIANT...]}
shift
[ $# -gt 0 ] || set -- gcc-O0 gcc-O3 clang-O0 clang-O3 arm64-O0 arm64-O3

check() {
    build=$folder/$1
    emulator=
    case $1 in
    gcc-O[03] | clang-O[03]) set -- "-DCMAKE_C_FLAGS=-O${1#*-O}" "-DCMAKE_C_COMPILER=${1%-O*}" ;;
    arm64-O[03])
        emulator=qemu-aarch64
        set -- "-DCMAKE_C_FLAGS=-O${1#*-O}" -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc \
            -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_EXE_LINKER_FLAGS=-static
        ;;
    *)
        echo "matrix.sh: no variant '$1'" >&2
        exit 2
        ;;
    esac
    cmake -S "$here" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=None -DASSAY_WARNINGS_AS_ERRORS=ON \
        --log-level=WARNING "$@" >/dev/null
    cmake --build "$build" --target raster_hash -- --quiet
    $emulator "$build/raster_hash"
}

for variant; do
    echo "== $variant"
    check "$variant"
done
