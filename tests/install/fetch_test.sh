#!/usr/bin/env bash
# Usage: fetch_test.sh BUILD_FOLDER CMAKE_ARGUMENT...
# Objects that BUILD_FOLDER holds are not compiled again. If it is '', all are compiled.
# shellcheck source=tests/install/scratch.sh
source "$(dirname "$0")/scratch.sh"

# A repository of the files as they are now, committed or not.
git init --quiet --initial-branch main origin
git -C origin --work-tree "$checkout" add --all
git -C origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
  commit --quiet --message 'Hold the tree'

cp -r "$here/consumer" "$here/fetcher" .
# The simulation alone needs no package but xxHash.
absent=()
for package in Boost CLI11 Catch2 FlatBuffers fmt nlohmann_json Qhull spdlog; do
  absent+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done
cmake -S fetcher -B build --no-warn-unused-cli -DPITWALL_URL="file://$scratch/origin" "${absent[@]}" \
  -DPITWALL_BUILD_CLIENT=OFF -DCMAKE_CXX_COMPILER_LAUNCHER="${1:+$here/reuse_object.sh;$1}" "${@:2}"
cmake --build build
runs_the_consumer build/consumer

# Now with the client, as by default.
cmake -S fetcher -B build -U PITWALL_BUILD_CLIENT
cmake --build build
runs_the_verifier build/verifier

cmake --install build --prefix prefix
if [[ -e prefix ]]; then
  echo "Pitwall installs its own files with the project that fetched it"
  exit 1
fi
