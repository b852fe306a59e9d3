# shellcheck shell=bash
# Usage: figures worst-case [--seed N] [--steps N] [FAMILY | guest | FILE.scene.json]...
# Searches for the costliest legal car and track, and writes its finds to build/worst-case.
source "$(dirname "$0")/../../common.sh"

build release worst_case
"$root/build/release/tests/worst_case/worst_case" "$root/build/worst-case" "$@"
