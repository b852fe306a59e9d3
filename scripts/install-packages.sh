#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs those packages of the given groups in packages.txt that are missing.
set -euo pipefail
list=$(dirname "${BASH_SOURCE[0]}")/packages.txt
exec >&2

wanted=()
for group in "$@"; do
  read -ra packages <<<"$(sed -n "s/^$group //p" "$list" | tr '\n' ' ')"
  if ((${#packages[@]} == 0)); then
    echo "dev: $list has no group '$group'"
    exit 2
  fi
  wanted+=("${packages[@]}")
done

if ! command -v apt-get >/dev/null; then
  echo "dev: this system has no apt, so nothing is checked or installed."
  echo "dev: going on as if it had its own versions of these Debian 12 packages: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  states=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null || true)
  grep -qx installed <<<"$states" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "dev: packages are missing and there is no sudo. As root, run:"
    echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
    exit 1
  fi
  apt=(sudo "${apt[@]}")
fi

echo "dev: installing the missing Debian packages: ${missing[*]}"
# One broken source of someone else's need not stop an install from Debian's.
"${apt[@]}" update || echo "dev: apt could not update every source; trying with the lists it has"
if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null; then
  echo "dev: apt could not install them. The names in $list are Debian 12's;"
  echo "dev: on another release, install their equivalents and build with: cmake --preset release"
  exit 1
fi
