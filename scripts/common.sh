# shellcheck shell=bash
# What the commands share. Progress goes to stderr, so stdout is the command's own.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
jobs=${JOBS:-$(nproc)}

# Without this, ccache passes over every file that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros
# Without this, each miss runs the preprocessor twice.
export CCACHE_DEPEND=1

say() { echo "dev: $*" >&2; }

# need GROUP...: installs what is missing of these groups of packages.txt.
need() { "$root/scripts/install-packages.sh" "$@"; }

# configure PRESET: quiet unless it fails or warns.
configure() {
  local launcher
  launcher=$(command -v ccache || true)
  cmake -S "$root" --preset "$1" --log-level=WARNING \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" >/dev/null
}

# build PRESET TARGET...
build() {
  need build develop
  configure "$1"
  cmake --build "$root/build/$1" --parallel "$jobs" --target "${@:2}" >&2
}

# All that the program links, which needs no viewer.
build_libraries() { build release pitwall_client pitwall_content pitwall_goldens; }

fetch_web_tools() { need wasm web && "$root/scripts/install-npm-packages.sh"; }

build_web() {
  need build develop wasm web &&
    "$root/scripts/build-web.sh" -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache || true)"
}

# The program does all else without the viewer, so a missing toolchain need not stop its build.
build_web_if_possible() {
  [[ ${VIEWER:-} != no ]] || return 0
  if [[ ! -d $root/build/wasm ]]; then
    need build develop
    # The cores would idle while that toolchain arrives. Unlike a job, a pipeline ends at Ctrl-C.
    { fetch_web_tools || true; } | build_libraries
  fi
  build_web || say "going on without a new viewer; ./dev web tries again, and VIEWER=no leaves it out"
}

# find_pitwall [TARGET...]: exports PITWALL, the program that a Node script drives. It is the
# caller's, or else a fresh release build.
find_pitwall() {
  need web
  [[ -n ${PITWALL:-} ]] || build release "${@:-pitwall}"
  PITWALL=$(realpath "${PITWALL:-$root/build/release/pitwall}")
  export PITWALL
}

find_pitwall_with_pages() {
  [[ -n ${PITWALL:-} ]] || build_web
  find_pitwall pitwall
}

# run_pitwall ARGUMENT...: stays in the caller's folder, so that relative paths mean what they say.
run_pitwall() {
  build release pitwall
  exec "$root/build/release/pitwall" "$@"
}

# select_files [PATH...]: moves to the root and fills `cpp_files`, `shell_files` and `web_files` with
# paths from there: the given files, and those in the given folders that git does not ignore.
select_files() {
  local path paths=()
  (($# > 0)) || set -- "$root"
  for path in "$@"; do
    if [[ -d $path ]]; then
      mapfile -d '' -O ${#paths[@]} paths < <(git -C "$path" ls-files -z --full-name --cached --others --exclude-standard)
      wait $! # A failed listing must not pass for a clean tree.
    elif [[ -f $path ]]; then
      paths+=("$(realpath --relative-to="$root" "$path")")
    else
      say "$path is not a file or a folder"
      exit 2
    fi
  done
  cd "$root"
  cpp_files=() shell_files=() web_files=()
  for path in "${paths[@]}"; do
    [[ -f $path ]] || continue
    case $path in
      *.cpp | *.hpp | *.h) cpp_files+=("$path") ;;
      *.sh | dev | .ci/run) shell_files+=("$path") ;;
      *.ts | *.js | *.mjs | *.cjs) web_files+=("$path") ;;
    esac
  done
}
