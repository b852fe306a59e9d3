# shellcheck shell=bash
# Usage: format [PATH...]
# Formats all C++, or that of the given files and folders, in place.
source "$(dirname "$0")/../common.sh"

need format
select_files "$@"
((${#cpp_files[@]} == 0)) || clang-format-19 -i "${cpp_files[@]}"
