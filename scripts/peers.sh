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

# get_package TITLE PACKAGE PREFIX HEADERS VARIABLE: fetches into PREFIX, unless VARIABLE chose that.
get_package() {
  local title=$1 package=$2 prefix=$3 headers=$4 variable=$5
  [[ -d $prefix/include/$headers ]] && return
  [[ -z ${!variable:-} ]] && command -v micromamba >/dev/null &&
    micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge \
      "$package" >&2 && return
  say "$title is missing from $prefix: put micromamba on PATH to have conda-forge's $package" \
    "fetched, or set $variable to where it is installed"
  return 1
}

# build_peer TITLE NAME PREFIX CMAKE_ARGUMENT...: makes $peers/run_NAME/run_NAME.
build_peer() {
  local title=$1 name=$2 prefix=$3
  cmake -S "$root/tests/bench/$name" -B "$peers/run_$name" -G Ninja \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:4}" >/dev/null &&
    ninja -C "$peers/run_$name" --quiet | sed '/^ninja: /d' >&2 && return
  say "$title is missing: its program does not build against $prefix"
  return 1
}

get_jolt() {
  local prefix=${JOLT_PREFIX:-$peers/jolt}
  get_package Jolt jolt-physics=5.5.0 "$prefix" Jolt JOLT_PREFIX &&
    build_peer Jolt jolt "$prefix" -DCMAKE_BUILD_TYPE=Distribution -DJolt_DIR="$prefix/lib/cmake/Jolt"
}

get_mujoco() {
  local prefix=${MUJOCO_PREFIX:-$peers/mujoco}
  get_package MuJoCo libmujoco=3.12.0 "$prefix" mujoco MUJOCO_PREFIX &&
    build_peer MuJoCo mujoco "$prefix" -DMUJOCO_PREFIX="$prefix"
}
