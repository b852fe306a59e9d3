# shellcheck shell=bash
# Usage: lint-web [FILE...]
# Checks all TypeScript and JavaScript with ESLint, and the source with strict tsc.
source "$(dirname "$0")/../common.sh"

need web
"$root/scripts/install-npm-packages.sh"
paths=()
for file in "$@"; do paths+=("$(realpath --canonicalize-existing "$file")"); done
cd "$root"

shopt -s nullglob
status=0
tools=client/web/node_modules/.bin
scripts/check-rules.sh client/web/{src,{common,viewer,play}{,/*}}/*.ts || status=1
$tools/tsc --project client/web || status=1
$tools/eslint --config client/web/eslint.config.mjs --max-warnings 0 "${paths[@]:-.}" || status=1
exit $status
