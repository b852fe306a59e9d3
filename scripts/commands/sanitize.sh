# shellcheck shell=bash
# Usage: sanitize [asan|tsan [SUITE...]]
# Runs the tests under ASan and UBSan, and the threaded ones under TSan.
source "$(dirname "$0")/../common.sh"
cd "$root"

# run_suites PRESET [SUITE...]: a suite is a test program, such as race_tests. None means all.
run_suites() {
  local suites=("${@:2}") labels
  labels=$(IFS='|' && echo "${suites[*]:-.*_tests}")
  build "$1" "${suites[@]:-all}"
  ctest --test-dir "build/$1" --label-regex "^($labels)\$" --parallel "$jobs" \
    --output-on-failure --no-tests=error "${only[@]}"
}

asan() {
  only=()
  run_suites asan "$@"
}

tsan() {
  only=()
  if (($# == 0)); then
    run_suites tsan e2e_tests
    set -- determinism_tests server_tests
  fi
  [[ $* == e2e_tests ]] || only=(--tests-regex '[Tt]hread|[Jj]ournal')
  run_suites tsan "$@"
}

case ${1:-both} in
  asan | tsan)
    need sanitize
    "$@"
    ;;
  both)
    need sanitize
    asan
    tsan
    ;;
  *)
    say "there is no sanitizer '$1'; give asan or tsan"
    exit 2
    ;;
esac
