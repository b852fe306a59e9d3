#!/usr/bin/env bash
# Usage: install_test.sh BUILD_FOLDER CMAKE_ARGUMENT...
set -euo pipefail
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/installed"
cd "$scratch"
# Packagers install in one place and unpack in another.
mv installed prefix
if grep -rF -e "$1" -e "${here%/tests/install}/" --include='*.cmake' prefix; then
  echo "the package points back into the checkout"
  exit 1
fi

prefix/bin/pitwall --help >/dev/null

cp -r "$here/consumer" .
cmake -S consumer -B consumer/build -DCMAKE_PREFIX_PATH="$scratch/prefix" "${@:2}"
cmake --build consumer/build
consumer/build/consumer | grep -x 'PHYSICS_CONTACT_NORMAL_ORDER_POLICY = 1'
