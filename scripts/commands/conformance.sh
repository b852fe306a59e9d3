# shellcheck shell=bash
# Usage: conformance [--quick] [--fresh] [TARGET...]
# Checks that each target gives the recorded bits; see docs/determinism.md.
source "$(dirname "$0")/../libraries.sh"
cd "$root"

all_targets=(gcc clang asan debug linux aarch64 windows node chromium firefox)
golden_set=all
fresh=false
targets=()
for argument in "$@"; do
  case $argument in
    --quick) golden_set=quick ;;
    --fresh) fresh=true ;;
    *)
      if [[ " ${all_targets[*]} " != *" $argument "* ]]; then
        say "there is no target '$argument'; give --quick, --fresh or any of: ${all_targets[*]}"
        exit 2
      fi
      targets+=("$argument")
      ;;
  esac
done
((${#targets[@]} > 0)) || targets=("${all_targets[@]}")

work=build/conformance
mkdir -p $work
# What bakes the goldens and serves the matches. REFERENCE names a folder that is already built.
reference=$(realpath -m "${REFERENCE:-build/release}")
build_reference() { [[ -n ${REFERENCE:-} ]] || build release "$@"; }
build_reference bake_goldens play_goldens
"$reference/tests/conformance/bake_goldens" $golden_set >$work/goldens
if $fresh; then
  "$reference/tests/conformance/play_goldens" <$work/goldens | grep -v '^#' >$work/expected
elif [[ $golden_set == quick ]]; then
  sed '/^race-/d' server/conformance/recorded.txt >$work/expected
else
  tar -xOf sim/released/physics-1.tar.gz server/conformance/recorded.txt | sed 's|^|physics-1/|' |
    cat server/conformance/recorded.txt - >$work/expected
fi

failures=0
# judge LABEL COMMAND...: the command is silent and succeeds, or prints what differs.
judge() {
  local difference
  if difference=$("${@:2}" 2>&1); then
    printf '%-34smatches\n' "$1"
  else
    printf '%-34sDIFFERS\n%s\n' "$1" "$difference"
    ((++failures))
  fi
}

first_difference() { diff $work/expected <(grep -v '^#' "$1") | sed -n '/^[<>]/p' | sort -s -u -k1,1; }

# play TARGET SOLVER THREADS COMMAND...
play() {
  local lines=$work/$1-$2-$3.txt
  "${@:4}" "$2" "$3" <$work/goldens >"$lines" || echo "exit status $?" >>"$lines"
  judge "$1, $(sed -n 's/^# //p' "$lines"), $3 thread(s)" first_difference "$lines"
}

# native TARGET PRESET "SOLVER:THREADS..." [EMULATOR...]
native() {
  local programs=build/$2/tests/conformance run
  build "$2" bake_goldens play_goldens
  "${@:4}" "$programs/bake_goldens" $golden_set >"$work/$1-goldens"
  judge "$1, baked content" cmp $work/goldens "$work/$1-goldens"
  for run in $3; do play "$1" "${run%:*}" "${run#*:}" "${@:4}" "$programs/play_goldens"; done
}

# wasm ENGINE SOLVER...
wasm() {
  local solver
  need wasm
  build wasm play_goldens
  for solver in "${@:2}"; do
    play "$1" "$solver" 1 node tests/conformance/run_wasm.mjs "$1" \
      build/wasm/tests/conformance/play_goldens.wasm
  done
}

# library PRESET [EMULATOR...]: what is shipped stands alone, plays a match and verifies replays.
library() {
  local folder=$root/$work/$1 compiler=${tool_prefix[$1]}gcc suffix='' source library links
  library=$(library_of "$1")
  judge "$1, imports and exports" check_library "$1"
  need web
  build_reference pitwall
  mkdir -p "$folder"
  links=("$library" "-Wl,-rpath,${library%/*}")
  if [[ $1 == windows ]]; then
    cp "$library" "$folder"
    compiler+=-posix suffix=.exe links=("$library" -lws2_32)
  fi
  for source in examples/clients/c/play.c tests/conformance/verify_replay.c; do
    "$compiler" -Wall -Wextra -Werror -I client/c/include $source "${links[@]}" \
      -o "$folder/$(basename $source .c)$suffix"
  done
  judge "$1, a match and replays" env PITWALL="$reference/pitwall" \
    node tests/conformance/run_library.mjs "$folder"/{play,verify_replay}"$suffix" "${@:2}"
}

for target in "${targets[@]}"; do
  case $target in
    gcc) native gcc release "scalar:1 baseline:1 best:1 best:4" ;;
    clang)
      need clang
      native clang clang "scalar:1 baseline:1 best:3"
      ;;
    asan)
      need sanitize
      native asan asan best:3
      ;;
    debug) native debug unoptimised best:1 ;;
    linux)
      build_library linux
      library linux
      ;;
    aarch64)
      need qemu
      build_library aarch64
      qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
      native aarch64 aarch64 best:1 "${qemu[@]}" \
        -E "LD_LIBRARY_PATH=$root/build/arm64-libraries/usr/lib/aarch64-linux-gnu"
      library aarch64 "${qemu[@]}"
      ;;
    windows)
      need wine
      build_library windows play_goldens
      # Without the overrides, a new prefix would offer to download Mono and Gecko.
      wine=(env "WINEPREFIX=$root/build/wine" WINEDEBUG=-all 'WINEDLLOVERRIDES=mscoree,mshtml=' wine)
      for solver in scalar baseline best; do
        play windows $solver 1 "${wine[@]}" build/windows/tests/conformance/play_goldens.exe
      done
      library windows "${wine[@]}"
      ;;
    node) wasm node scalar best ;;
    chromium | firefox)
      need "$target"
      wasm "$target" best
      ;;
  esac
done

if ((failures > 0)); then
  say "$failures checks differ ('<' is expected, '>' was given); the runs are in $work"
  exit 1
fi
