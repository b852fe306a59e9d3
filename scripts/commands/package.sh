# shellcheck shell=bash
# Usage: package [debian|linux|aarch64|windows|unity]...
# Builds the Debian packages, the C library of each platform and the Unity package into build/packages.
source "$(dirname "$0")/../libraries.sh"
cd "$root"

(($# > 0)) || set -- debian linux aarch64 windows unity
for kind in "$@"; do
  if [[ ! $kind =~ ^(debian|linux|aarch64|windows|unity)$ ]]; then
    say "there is no package '$kind'; give any of: debian linux aarch64 windows unity"
    exit 2
  fi
done
version=$(sed -n 's/^project(pitwall VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
out=build/packages
mkdir -p $out
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

declare -A folder_of=(
  [linux]=pitwall-$version-linux-$(uname -m)
  [aarch64]=pitwall-$version-linux-aarch64
  [windows]=pitwall-$version-windows-x86_64
)

# notice NAME FILE...
notice() { printf '\n## %s\n\n' "$1" && cat "${@:2}" | sed 's/^/    /'; }

# notices PRESET...: the licences of what those libraries carry.
notices() {
  echo '# What the Pitwall library carries'
  notice libsodium build/library-sources/libsodium/LICENSE
  notice Zstandard build/library-sources/libzstd/LICENSE
  notice xxHash /usr/share/doc/libxxhash-dev/copyright
  notice FlatBuffers /usr/share/doc/libflatbuffers-dev/copyright /usr/share/common-licenses/Apache-2.0
  [[ $* != *windows* ]] || notice mingw-w64 /usr/share/doc/mingw-w64-common/copyright
  printf '\n## libstdc++ and libgcc\n\nThese are used under the GCC Runtime Library Exception.\n'
}

# stage PRESET: builds and checks its library, and lays out the archive's folder.
stage() {
  local folder=$work/${folder_of[$1]} built=build/$1/client/c
  [[ ! -d $folder ]] || return 0
  build_library "$1"
  check_library "$1" >&2
  mkdir -p "$folder/lib"
  cp -r client/c/include client/c/csharp LICENSE "$folder"
  notices "$1" >"$folder/NOTICES.md"
  if [[ $1 == windows ]]; then
    "${tool_prefix[$1]}strip" -o "$folder/lib/pitwall.dll" "$built/pitwall.dll"
    cp "$built/libpitwall.dll.a" "$built/pitwall.def" "$folder/lib"
  else
    "${tool_prefix[$1]}strip" -o "$folder/lib/libpitwall.so.1" "$built/libpitwall.so"
    ln -s libpitwall.so.1 "$folder/lib/libpitwall.so"
  fi
}

# archive PRESET SUFFIX TAR_ARGUMENT...
archive() {
  local file=$root/$out/${folder_of[$1]}.$2
  stage "$1"
  cmake -E chdir "$work" cmake -E tar "$3" "$file" "${@:4}" "${folder_of[$1]}"
  echo "$file"
}

for kind in "$@"; do
  case $kind in
    debian)
      need package
      build_web
      build release pitwall pitwall_c
      cpack --config build/release/CPackConfig.cmake -B "$root/$out" >&2
      ls "$root/$out"/*.deb
      ;;
    linux | aarch64) archive "$kind" tar.gz czf ;;
    windows) archive windows zip cf --format=zip ;;
    unity)
      for preset in windows linux aarch64; do stage $preset; done
      notices windows >"$work/notices"
      file=$root/$out/com.pitwall.client-$version.tgz
      scripts/pack-unity.sh "$file" "$version" "$work/notices" \
        "$work/${folder_of[windows]}/lib/pitwall.dll" \
        "$work/pitwall-$version-linux-x86_64/lib/libpitwall.so" \
        "$work/${folder_of[aarch64]}/lib/libpitwall.so"
      echo "$file"
      ;;
  esac
done
