#!/usr/bin/env bash
# Usage: deb_test.sh BUILD_FOLDER
# shellcheck source=tests/install/scratch.sh
source "$(dirname "$0")/scratch.sh"

cpack --config "$1/CPackConfig.cmake" -B . -D CPACK_COMPONENTS_ALL=runtime
for library in libboost-url libdraco libmeshoptimizer libsodium libssl libutf8proc 'libcurl4 (>= 7.88)'; do
  dpkg-deb --field pitwall_*.deb Depends | grep -F "$library"
done
dpkg-deb --extract pitwall_*.deb root
grep -F 'Yann Collet' root/usr/share/doc/pitwall/libxxhash-dev.copyright
runs_the_demo root/usr/bin/pitwall
