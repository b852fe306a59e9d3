# shellcheck shell=bash
# Usage: rollback-figures [FRAMES_BETWEEN]
# Times rollbacks of 12 frames of 8 cars in Chromium; fails if 1 in 20 takes a quarter of a frame.
source "$(dirname "$0")/../web.sh"

need chromium
if [[ -z ${PITWALL:-} ]]; then
  build_web
  build release pitwall
fi
exec node "$root/tests/web/rollback_figures.mjs" "$@"
