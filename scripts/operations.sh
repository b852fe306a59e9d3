# shellcheck shell=bash
# What the commands that drive a whole server share.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Exports PITWALL, the program: the caller's, or else a fresh release build.
find_pitwall() {
  need web
  if [[ -z ${PITWALL:-} ]]; then build release pitwall; fi
  PITWALL=$(realpath "${PITWALL:-$root/build/release/pitwall}")
  export PITWALL
}
