#!/usr/bin/env bash
# Usage: deb_test.sh BUILD_FOLDER
# shellcheck source=tests/install/scratch.sh
source "$(dirname "$0")/scratch.sh"

cpack --config "$1/CPackConfig.cmake" -B .
for library in libboost-url libdraco libmeshoptimizer libsodium libssl libutf8proc 'libcurl4 (>= 7.88)'; do
  dpkg-deb --field pitwall_*.deb Depends | grep -F "$library"
done
for package in pitwall_*.deb libpitwall-dev_*.deb; do dpkg-deb --extract "$package" root; done
# Together they hold just what an install does, which another test builds against.
cmake --install "$1" --prefix "$scratch/installed" >/dev/null
diff <(find installed -printf '%P\n' | sort) <(find root/usr -printf '%P\n' | sort)
grep -F 'Yann Collet' root/usr/share/doc/pitwall/libxxhash-dev.copyright
runs_the_demo root/usr/bin/pitwall
