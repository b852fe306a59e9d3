# shellcheck shell=bash
# Usage: test [CTEST_ARGUMENT...]
# Builds everything and runs the tests; -R PATTERN picks some by name.
source "$(dirname "$0")/../common.sh"

need test web package monitoring namespaces chromium mono
build_web
build release all
cd "$root"
exec ctest --preset release --parallel "$jobs" "$@"
