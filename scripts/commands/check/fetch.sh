# shellcheck shell=bash
# Usage: check fetch
# Compiles the libraries in a project that fetches them from git. The tests reuse build/release's objects.
source "$(dirname "$0")/../../common.sh"

need build format
CMAKE_BUILD_PARALLEL_LEVEL=$jobs exec "$root/tests/install/fetch_test.sh" '' -G Ninja
