# shellcheck shell=bash
# Usage: seek-figures [SEEKS]
# Times verifying and seeking replays in Chromium; fails if a seek takes 100 ms.
source "$(dirname "$0")/../web.sh"

need chromium
if [[ -z ${PITWALL:-} ]]; then
  build_web
  build release pitwall
fi
exec node "$root/tests/web/seek_figures.mjs" "$@"
