# shellcheck shell=bash
# Usage: format [FILE...]
# Formats all C++, or the given files, in place.
source "$(dirname "$0")/../common.sh"

need format
select_files "$@"
((${#cpp_files[@]} == 0)) || clang-format-19 -i "${cpp_files[@]}"
