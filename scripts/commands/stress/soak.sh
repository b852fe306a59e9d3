# shellcheck shell=bash
# Usage: stress soak [MINUTES [MATCHES]]
# Churns matches and clients for 30 minutes: memory and descriptors must stay flat, replays hold.
source "$(dirname "$0")/../../common.sh"

find_pitwall
exec node "$root/tests/fleet/soak.mjs" "${1:-30}" "${2:-10}"
