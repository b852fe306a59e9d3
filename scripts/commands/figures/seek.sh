# shellcheck shell=bash
# Usage: figures seek [SEEKS]
# Times verifying and seeking replays in Chromium; fails if a seek takes 100 ms.
source "$(dirname "$0")/../../common.sh"

need chromium
find_pitwall_with_pages
exec node "$root/tests/web/seek_figures.mjs" "$@"
