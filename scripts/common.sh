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

# run_pitwall ARGUMENT...: stays in the caller's folder, so that relative paths mean what they say.
run_pitwall() {
  build release pitwall
  exec "$root/build/release/pitwall" "$@"
}

# select_files [FILE...]: moves to the root and fills `cpp_files` and `shell_files` with paths from
# there: the given files, or else every file that git does not ignore.
select_files() {
  local file paths=()
  for file in "$@"; do
    if [[ ! -f $file ]]; then
      say "$file is not a file"
      exit 2
    fi
    paths+=("$(realpath --relative-to="$root" "$file")")
  done
  cd "$root"
  if (($# == 0)); then
    mapfile -d '' paths < <(git ls-files -z --cached --others --exclude-standard)
    wait $! # A failed listing must not pass for a clean tree.
  fi
  cpp_files=() shell_files=()
  for file in "${paths[@]}"; do
    [[ -f $file ]] || continue
    case $file in
      *.cpp | *.hpp | *.h) cpp_files+=("$file") ;;
      *.sh | dev | .ci/run) shell_files+=("$file") ;;
    esac
  done
}
