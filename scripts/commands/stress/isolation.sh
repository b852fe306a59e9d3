# shellcheck shell=bash
# Usage: stress isolation [SECONDS]
# Judges matches beside the costliest legal ones, scrapes, verifies and bakes, against a quiet server.
source "$(dirname "$0")/../../common.sh"

find_pitwall
exec node "$root/tests/fleet/isolation.mjs" "${1:-20}"
