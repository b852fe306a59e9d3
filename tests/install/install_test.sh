#!/usr/bin/env bash
# Usage: install_test.sh BUILD_FOLDER CMAKE_ARGUMENT...
# shellcheck source=tests/install/scratch.sh
source "$(dirname "$0")/scratch.sh"

cmake --install "$1" --prefix "$scratch/installed"
# Packagers install in one place and unpack in another.
mv installed prefix
if grep -rF -e "$1" -e "$checkout/" --include='*.cmake' prefix; then
  echo "the package points back into the checkout"
  exit 1
fi

runs_the_demo prefix/bin/pitwall

cp -r "$here/consumer" .
cmake -S consumer -B consumer/build -DCMAKE_PREFIX_PATH="$scratch/prefix" "${@:2}"
cmake --build consumer/build
runs_the_consumer consumer/build/consumer
runs_the_verifier consumer/build/verifier
