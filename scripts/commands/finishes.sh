# shellcheck shell=bash
# Usage: finishes [STARTS]
# Drives each built-in car alone on urban, jungle and snowy, from 30 seeded starts.
source "$(dirname "$0")/../common.sh"

run_pitwall check urban jungle snowy --drive --starts "${1:-30}"
