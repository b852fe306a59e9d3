# shellcheck shell=bash
# Usage: fuzz [SECONDS [READER...]]
# Fuzzes each reader under ASan and UBSan, for 60 s unless told, JOBS readers at a time.
source "$(dirname "$0")/../common.sh"
cd "$root"

seconds=${1:-60}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  say "'$seconds' is not a number of seconds"
  exit 2
fi
need sanitize
build fuzz fuzz_reader
program=build/fuzz/tests/fuzz/fuzz_reader
max_bytes=$(sed -n 's/.* max_input_bytes = \([0-9]*\);/\1/p' tests/fuzz/readers.hpp)
known=$($program --list)
readers=("${@:2}")
((${#readers[@]} > 0)) || mapfile -t readers <<<"$known"

for reader in "${readers[@]}"; do
  if ! grep -qxF -- "$reader" <<<"$known"; then
    say "there is no reader '$reader'; there are: ${known//$'\n'/ }"
    exit 2
  fi
done

# fuzz READER: prints its report whole, so that parallel runs do not interleave.
fuzz() {
  # The corpus stays, so that each run goes on from the last.
  local work=build/fuzz/runs/$1 fault
  mkdir -p "$work"/{corpus,seeds}
  if $program "--reader=$1" "--seeds=$work/seeds" "-max_total_time=$seconds" -timeout=20 "-max_len=$max_bytes" \
    -print_final_stats=1 "-artifact_prefix=$work/" "$work/corpus" "$work/seeds" 2>"$work/log"; then
    printf '%-13s%s, no fault\n' "$1" "$(sed -n 's/^Done //p' "$work/log")"
  else
    fault=$(grep -E 'broken promise|runtime error|^SUMMARY|Test unit written' "$work/log")
    printf '%-13sFAULT, see %s\n%s\n' "$1" "$work/log" "$fault"
    return 1
  fi
}

export -f fuzz
export program seconds max_bytes
# shellcheck disable=SC2016
if ! printf '%s\n' "${readers[@]}" | xargs --max-args=1 --max-procs="$jobs" bash -c 'fuzz "$1"' bash; then
  say "to see a fault again: $program --reader=READER FILE"
  exit 1
fi
