# shellcheck shell=bash
# Usage: fixtures
# Stores this release's files and names in tests/compatibility, for all later ones to open.
source "$(dirname "$0")/../common.sh"

if (($# > 0)); then
  say "fixtures takes no arguments"
  exit 2
fi

release=$(sed -n 's/^project(pitwall VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")
released=$(<"$root/tests/compatibility/released.sha256")
if [[ $released == *"  ${release:?}/"* || -e $root/tests/compatibility/$release ]]; then
  say "$release is released, so tests/compatibility/$release never changes;" \
    "raise the version in CMakeLists.txt"
  exit 1
fi

find_pitwall pitwall fixture_tool
cd "$root/tests/compatibility"
fresh=$root/build/fixtures
rm -rf "$fresh"
node write_set.mjs "$fresh"
mv "$fresh" "$release"
find "$release" -type f | LC_ALL=C sort | xargs sha256sum >>released.sha256
say "wrote tests/compatibility/$release, and listed it in released.sha256"
