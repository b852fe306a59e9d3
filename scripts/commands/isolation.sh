# shellcheck shell=bash
# Usage: isolation [SECONDS]
# Measures tick lateness beside scrapes, verify requests and bakes of 500,000 triangles.
source "$(dirname "$0")/../operations.sh"

find_pitwall
exec node "$root/tests/fleet/isolation.mjs" "${1:-20}"
