# shellcheck shell=bash
# Usage: check firefox
# Plays a race, its replay, the garage and practice in Firefox. The tests use only Chromium.
source "$(dirname "$0")/../../common.sh"

need firefox display
find_pitwall_with_pages
exec xvfb-run --auto-servernum node "$root/tests/web/play_in_firefox.mjs"
