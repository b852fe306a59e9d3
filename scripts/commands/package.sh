# shellcheck shell=bash
# Usage: package
# Builds the Debian packages into build/packages.
source "$(dirname "$0")/../web.sh"

need package
build_web
build release all
cpack --config "$root/build/release/CPackConfig.cmake" -B "$root/build/packages" >&2
ls "$root"/build/packages/*.deb
