#!/usr/bin/env bash
# Usage: fetch-arm64-libraries.sh FOLDER
# Unpacks Debian's arm64 builds of the loaders' libraries there. It installs nothing.
set -euo pipefail
read -ra packages <<<"$(sed -n 's/^arm64-libraries //p' "$(dirname "$0")/packages.txt" | tr '\n' ' ')"
mkdir -p "$1"
cd "$1"
[[ ! -f unpacked || $(<unpacked) != "${packages[*]}" ]] || exit 0

echo "dev: fetching for arm64: ${packages[*]}" >&2
mkdir -p apt/lists/partial
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
  -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o Dir::State::Status=/dev/null)
"${apt[@]}" update || echo "dev: apt could not update every source; trying with the lists it has" >&2
(cd apt && "${apt[@]}" download "${packages[@]}")
for package in apt/*.deb; do dpkg-deb --extract "$package" .; done
rm -r apt
# Draco's CMake package alone names its files by where they would be installed.
# shellcheck disable=SC2016
sed -i 's|"/usr|"${CMAKE_CURRENT_LIST_DIR}/../../../..|g' usr/lib/*/cmake/draco/draco-targets*.cmake
echo "${packages[*]}" >unpacked
