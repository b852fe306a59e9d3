# shellcheck shell=bash
# Usage: help [GROUP]
# Prints this list, or the names in a group.
source "$(dirname "$0")/../common.sh"

# row USAGE SUMMARY
row() {
  if ((${#1} > 24)); then
    printf '  %s\n%28s%s\n' "$1" '' "$2"
  else
    printf '  %-26s%s\n' "$1" "$2"
  fi
}

folder=$root/scripts/commands/${1:-}
if [[ ! -d $folder ]]; then
  say "there is no group '$1'"
  exit 2
fi
echo "Usage: ./dev ${1:-COMMAND}${1:+ NAME}"
echo
for entry in "$folder"/*; do
  if [[ -d $entry ]]; then
    row "${entry##*/} [NAME]" "$(<"$entry/summary")"
  elif [[ $entry == *.sh ]]; then
    # A command describes itself in its 'Usage:' comment and the line after it.
    { read -r usage && read -r summary; } < <(sed -n '/^# Usage: /{s///p;n;s/^# //p;q}' "$entry")
    row "$usage" "$summary"
  fi
done
echo
[[ -n ${1:-} ]] || echo "With no NAME, a group lists its names."
echo "Each installs the Debian packages that it lacks. JOBS=N limits how many cores it uses."
