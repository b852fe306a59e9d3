# shellcheck shell=bash
# Usage: fuzz [SECONDS [READER...]]
# Fuzzes each reader under ASan and UBSan, for 60 s unless told.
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
known=$($program --list)
readers=("${@:2}")
((${#readers[@]} > 0)) || mapfile -t readers <<<"$known"

failed=()
for reader in "${readers[@]}"; do
  if ! grep -qxF -- "$reader" <<<"$known"; then
    say "there is no reader '$reader'; there are: ${known//$'\n'/ }"
    exit 2
  fi
  # The corpus stays, so that each run goes on from the last.
  work=build/fuzz/runs/$reader
  mkdir -p "$work"/{corpus,seeds}
  if $program "--reader=$reader" "--seeds=$work/seeds" "-max_total_time=$seconds" -timeout=20 -max_len=64000 \
    -print_final_stats=1 "-artifact_prefix=$work/" "$work/corpus" "$work/seeds" 2>"$work/log"; then
    printf '%-13s%s, no fault\n' "$reader" "$(sed -n 's/^Done //p' "$work/log")"
  else
    printf '%-13sFAULT, see %s\n' "$reader" "$work/log"
    grep -E 'broken promise|runtime error|^SUMMARY|Test unit written' "$work/log" || true
    failed+=("$reader")
  fi
done

if ((${#failed[@]} > 0)); then
  say "to see a fault again: $program --reader=${failed[0]} FILE"
  exit 1
fi
