# shellcheck shell=bash
# Usage: sanitize [asan|tsan [SUITE...]]
# Runs the tests under ASan and UBSan, and the threaded ones under TSan.
source "$(dirname "$0")/../common.sh"
cd "$root"

sanitizers=${1:-asan tsan}
suites=("${@:2}") # Test programs, such as race_tests.
if (($# > 0)) && [[ $1 != [at]san ]]; then
  say "there is no sanitizer '$1'; give asan or tsan"
  exit 2
fi

# run_tests PRESET SUITE NAME_PATTERN
run_tests() {
  ctest --test-dir "build/$1" --label-regex "^$2\$" --tests-regex "$3" --parallel "$jobs" \
    --output-on-failure --no-tests=error
}

need sanitize test
if [[ $sanitizers == *asan* ]]; then
  build asan "${suites[@]:-all}"
  for suite in "${suites[@]:-.*_tests}"; do run_tests asan "$suite" .; done
fi
if [[ $sanitizers == *tsan* ]]; then
  ((${#suites[@]} > 0)) || suites=(determinism_tests server_tests e2e_tests)
  build tsan "${suites[@]}"
  for suite in "${suites[@]}"; do
    pattern='[Tt]hread|[Jj]ournal'
    [[ $suite != e2e_tests ]] || pattern=.
    run_tests tsan "$suite" "$pattern"
  done
fi
