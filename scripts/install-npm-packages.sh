#!/usr/bin/env bash
# Fills client/web/node_modules, unless it is already that of the lock file.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# Other builds of Node bring an npm of their own, with which Debian's conflicts.
command -v npm >/dev/null || scripts/install-packages.sh npm
cd client/web

if ! cmp --silent package-lock.json node_modules/.installed; then
  echo "dev: installing the npm packages of client/web" >&2
  npm ci --ignore-scripts --no-audit --no-fund --include=dev --loglevel=error >&2
  cp package-lock.json node_modules/.installed
fi
