# shellcheck shell=bash
# What the commands that need the web toolchain share.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

build_web() {
  need build develop wasm web &&
    "$root/scripts/build-web.sh" -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)"
}

# The program does all else without the viewer, so a missing toolchain need not stop its build.
build_web_if_possible() {
  [[ ${VIEWER:-} == no ]] || build_web ||
    say "going on without a new viewer; ./dev web tries again, and VIEWER=no leaves it out"
}
