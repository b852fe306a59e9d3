# shellcheck shell=bash
# Usage: play-firefox
# Plays a race, its replay, the garage and practice in Firefox. The tests use only Chromium.
source "$(dirname "$0")/../web.sh"

need firefox display
if [[ -z ${PITWALL:-} ]]; then
  build_web
  build release pitwall
fi
exec xvfb-run --auto-servernum node "$root/tests/web/play_in_firefox.mjs"
