# shellcheck shell=bash
# What the commands share that build the C library with its dependencies inside it.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# By preset: what the names of its compiler and its binutils begin with.
declare -A tool_prefix=([linux]='' [aarch64]=aarch64-linux-gnu- [windows]=x86_64-w64-mingw32-)

# library_of PRESET
library_of() {
  if [[ $1 == windows ]]; then
    echo "$root/build/$1/client/c/pitwall.dll"
  else
    echo "$root/build/$1/client/c/libpitwall.so"
  fi
}

# build_library PRESET [OTHER_TARGET...]
build_library() {
  need sources
  [[ $1 == linux ]] || need "$1"
  "$root/scripts/fetch-library-sources.sh" "$root/build/library-sources"
  [[ $1 != aarch64 ]] || "$root/scripts/fetch-arm64-libraries.sh" "$root/build/arm64-libraries"
  build "$1" pitwall_c "${@:2}"
}

# check_library PRESET: silent, or else fails and says what is wrong with its imports or exports.
check_library() {
  local library imports exports system
  library=$(library_of "$1")
  if [[ $1 == windows ]]; then
    local headers
    headers=$("${tool_prefix[$1]}objdump" -p "$library") || return
    imports=$(sed -n 's/^\tDLL Name: //p' <<<"$headers")
    exports=$(sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' <<<"$headers")
    system='(advapi32|kernel32|msvcrt)\.dll'
  else
    imports=$("${tool_prefix[$1]}objdump" -p "$library" | sed -n 's/^ *NEEDED *//p')
    exports=$("${tool_prefix[$1]}nm" --dynamic --defined-only --just-symbols "$library")
    system='(libc|libm|ld-linux-[a-z0-9-]+)\.so\.[0-9]'
  fi
  if grep -vixE "$system" <<<"$imports"; then
    echo "$library needs the above, which is no part of the system"
    return 1
  fi
  if ! diff <(grep -o 'pitwall_[a-z0-9_]*(' "$root/tests/web/abi.txt" | tr -d '(' | sort) \
    <(sort <<<"$exports"); then
    echo "$library does not export just the functions of tests/web/abi.txt"
    return 1
  fi
}
