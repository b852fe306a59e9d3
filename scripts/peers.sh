# shellcheck shell=bash
# Fetches the engines that Pitwall is measured beside, into build/peers. Each function fails, with
# a line on how to get its peer, where that cannot be had.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

peers=$root/build/peers
export NODE_PATH=$peers/node_modules

get_rapier() {
  local name=@dimforge/rapier3d-deterministic-compat version=0.21.0
  if command -v node >/dev/null; then
    grep -qsF "\"version\": \"$version\"" "$NODE_PATH/$name/package.json" && return
    command -v npm >/dev/null && npm install --silent --prefix "$peers" "$name@$version" >&2 && return
  fi
  say "Rapier is missing: it needs Node 18 or later, and npm to fetch $name@$version"
  return 1
}

# Makes $peers/run_jolt/run_jolt. JOLT_PREFIX names a Jolt that is installed already.
get_jolt() {
  local package=jolt-physics=5.5.0 prefix=${JOLT_PREFIX:-$peers/jolt}
  if [[ ! -d $prefix/include/Jolt ]] && ! {
    [[ -z ${JOLT_PREFIX:-} ]] && command -v micromamba >/dev/null &&
      micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge \
        "$package" >&2
  }; then
    say "Jolt is missing from $prefix: put micromamba on PATH to have conda-forge's $package" \
      "fetched, or set JOLT_PREFIX to where it is installed"
    return 1
  fi
  cmake -S "$root/tests/bench/jolt" -B "$peers/run_jolt" -G Ninja -DCMAKE_BUILD_TYPE=Distribution \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DJolt_DIR="$prefix/lib/cmake/Jolt" >/dev/null &&
    ninja -C "$peers/run_jolt" --quiet | sed '/^ninja: /d' >&2 && return
  say "Jolt is missing: its program does not build against $prefix"
  return 1
}
