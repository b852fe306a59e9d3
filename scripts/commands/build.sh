# shellcheck shell=bash
# Usage: build [TARGET...]
# Builds everything, or the given targets, in build/release.
source "$(dirname "$0")/../common.sh"

(($# > 0)) || build_web_if_possible
build release "${@:-all}"
