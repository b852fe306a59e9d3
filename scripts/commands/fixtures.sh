# shellcheck shell=bash
# Usage: fixtures [--overwrite]
# Stores this release's files and names in tests/compatibility, for all later ones to open.
source "$(dirname "$0")/../common.sh"
cd "$root"

if (($# > 0)) && [[ $* != --overwrite ]]; then
  say "fixtures takes only --overwrite"
  exit 2
fi

release=$(sed -n 's/^project(pitwall VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
folder=tests/compatibility/${release:?}
if [[ -e $folder ]] && git rev-parse --quiet --verify "refs/tags/v$release" &>/dev/null; then
  say "$release is released, so $folder never changes; raise the version in CMakeLists.txt"
  exit 1
fi
if [[ -e $folder && $# == 0 ]]; then
  say "$folder exists; until $release is released, --overwrite writes it anew"
  exit 1
fi

need web
build release pitwall fixture_tool
fresh=build/release/fixtures
rm -rf $fresh
PITWALL=$root/build/release/pitwall node tests/compatibility/write_set.mjs $fresh
rm -rf "$folder"
mv $fresh "$folder"
say "wrote $folder"
