# shellcheck shell=bash
# Usage: figures rollback [FRAMES_BETWEEN]
# Times rollbacks of 12 frames of 8 cars in Chromium; fails if 1 in 20 takes a quarter of a frame.
source "$(dirname "$0")/../../common.sh"

need chromium
find_pitwall_with_pages
exec node "$root/tests/web/rollback_figures.mjs" "$@"
