# shellcheck shell=bash
# Usage: figures tracks
# Times baking tracks of 500,000 triangles, and racing on them against coarse ones.
source "$(dirname "$0")/../../common.sh"

build release track_bench
"$root/build/release/tests/track_bench/track_bench" "$root/build/release/tests/track_bench"
