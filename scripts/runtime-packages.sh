#!/usr/bin/env bash
# Usage: runtime-packages.sh PROGRAM
# Prints the Debian packages that hold the shared libraries it links.
set -euo pipefail
multiarch=$(g++ -print-multiarch)

objdump -p "$1" | sed -n "s|^ *NEEDED *|*/lib/$multiarch/|p" | xargs dpkg-query --search |
  cut -d: -f1 | sort -u
