# shellcheck shell=bash
# Usage: stress netsim [MATCHES [FIRST_SEED]]
# Plays 1,000 matches through the seeded network simulator, and stops at the first that goes wrong.
source "$(dirname "$0")/../../common.sh"

matches=${1:-1000}
first=${2:-1}
if [[ -z ${SERVER_TESTS:-} ]]; then build release server_tests; fi
program=${SERVER_TESTS:-$root/build/release/tests/server/server_tests}

share=$(((matches + jobs - 1) / jobs))
workers=()
for ((begun = 0; begun < matches; begun += share)); do
  NETSIM_SEED=$((first + begun)) NETSIM_MATCHES=$((matches - begun < share ? matches - begun : share)) \
    "$program" --warn NoTests '[.netsim]' &
  workers+=($!)
done
status=0
for worker in "${workers[@]}"; do wait "$worker" || status=1; done
exit "$status"
