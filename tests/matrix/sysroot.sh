#!/usr/bin/env bash
# Unpacks Debian's arm64 builds of Assay's libraries into a folder. It needs no root, and leaves
# the system's own package database alone.
#
#   sysroot.sh FOLDER
set -euo pipefail

PACKAGES=(
    libc6-dev libstdc++-12-dev libegl-dev libgles-dev libdeflate-dev libdw-dev libexpat1-dev
    libfribidi-dev libharfbuzz-dev libicu-dev libjansson-dev libspng-dev libstb-dev libxxhash-dev
    libzstd-dev libcmocka-dev)

root=$(realpath -m "${1:?usage: sysroot.sh FOLDER}")
[[ ! -f $root/packages || $(<"$root/packages") != "${PACKAGES[*]}" ]] || exit 0

state=$root/apt
mkdir -p "$state"/{lists,archives}/partial
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$state"
     -o Dir::State::status=/dev/null -o Dir::Cache="$state" -o Debug::NoLocking=true
     -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends "${PACKAGES[@]}"
for package in "$state"/archives/{lib,linux-libc,zlib}*.deb; do # the rest are tools
    dpkg-deb --extract "$package" "$root"
done
rm -r "$state"

# An absolute link would lead out of the folder.
find "$root" -type l -lname '/*' -printf '%p\0%l\0' |
    while IFS= read -rd '' link && IFS= read -rd '' target; do
        ln -sfnr "$root$target" "$link"
    done
echo "${PACKAGES[*]}" >"$root/packages"
