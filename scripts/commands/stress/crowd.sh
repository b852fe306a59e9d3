# shellcheck shell=bash
# Usage: stress crowd [SECONDS [CONNECTIONS]]
# Measures tick lateness beside a frozen client and 1,000 idle or dribbling connections.
source "$(dirname "$0")/../../common.sh"

need namespaces
find_pitwall
ulimit -n "$(ulimit -Hn)"
# A network of its own has an address that is not loopback's, to try the limit on connections.
exec unshare --net --map-root-user sh -c \
  'ip link set lo up && ip address add 198.51.100.1/32 dev lo && exec node "$@"' sh \
  "$root/tests/fleet/crowd.mjs" "${1:-20}" "${2:-1000}" 198.51.100.1
