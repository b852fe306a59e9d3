# shellcheck shell=bash
# Usage: bench [OPTION...]
# Times Pitwall beside Jolt, Rapier and MuJoCo, and its other frame figures. --help lists the options.
source "$(dirname "$0")/../peers.sh"

[[ -n ${PITWALL:-} ]] || build release pitwall compare_engines
pitwall=${PITWALL:-$root/build/release/pitwall}
compare=$(dirname "$pitwall")/tests/bench/compare_engines
[[ " $* " != *" --help "* ]] || exec "$compare" --help

named=$(grep -xE -e '--(pitwall|jolt|jolt-rays|rapier|mujoco)' < <(printf '%s\n' "$@") || true)
wants() { [[ -z $named || $named == *"--$1"* ]]; }

commands=()
if wants jolt && get_jolt; then
  commands+=(--jolt-command "${peers@Q}/run_jolt/run_jolt")
fi
if wants mujoco && get_mujoco; then
  commands+=(--mujoco-command "${peers@Q}/run_mujoco/run_mujoco")
fi
if wants rapier && get_rapier; then
  # Node's first compiler makes code of half the speed, and its second would run during the frames.
  node="node --single-threaded --no-liftoff --no-wasm-lazy-compilation"
  commands+=(--rapier-command "$node ${root@Q}/tests/bench/run_rapier.cjs")
fi

# The first core that this process may use.
taskset -cp "$(taskset -cp $$ | sed -E 's/.*: ([0-9]+).*/\1/')" $$ >/dev/null
"$compare" "${commands[@]}" "$@"
(($# == 0)) || exit 0

"$pitwall" bench
for track in urban jungle snowy "$root/examples/club.layout.txt"; do
  echo
  "$pitwall" bench --race "$track"
done
