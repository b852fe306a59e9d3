# shellcheck shell=bash
# Usage: help
# Prints this list.
source "$(dirname "$0")/../common.sh"

echo "Usage: ./dev COMMAND"
echo
for script in "$root"/scripts/commands/*.sh; do
  # A command describes itself in its 'Usage:' comment and the line after it.
  { read -r usage && read -r summary; } < <(sed -n '/^# Usage: /{s///p;n;s/^# //p;q}' "$script")
  if ((${#usage} > 24)); then
    echo "  $usage"
    usage=
  fi
  printf '  %-26s%s\n' "$usage" "$summary"
done
echo
echo "Each installs the Debian packages that it lacks. JOBS=N limits how many cores it uses."
