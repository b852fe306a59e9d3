#!/usr/bin/env bash
# Usage: reuse_object.sh BUILD_FOLDER COMPILER ARGUMENT...
# A compiler launcher that takes a fetched Pitwall's objects from a build of the same sources.
set -euo pipefail

if [[ $* =~ \ -o\ (_deps/pitwall-build/([^ ]+)) && -f $1/${BASH_REMATCH[2]} ]]; then
  exec cp "$1/${BASH_REMATCH[2]}" "${BASH_REMATCH[1]}"
fi
exec "${@:2}"
