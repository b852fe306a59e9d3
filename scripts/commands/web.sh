# shellcheck shell=bash
# Usage: web
# Builds the viewer and the npm package in build/web.
source "$(dirname "$0")/../common.sh"

build_web
