#!/usr/bin/env bash
# Usage: fetch-library-sources.sh FOLDER
# Unpacks Debian 12's sources of libsodium and libzstd there, for a library to carry. It installs
# nothing. The releases are pinned here. Debian's patches to them are its latest, which apt checks
# against the archive's signature, so deleting the folder takes up any new security fix.
set -euo pipefail
pins='d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4  libsodium_1.0.18.orig.tar.gz
8cf4bbb65e77ec348d052c8d6230eba66d435bddf64c8b5be2fcb16880c19953  libzstd_1.5.4+dfsg2.orig.tar.xz'
mkdir -p "$1"
cd "$1"
[[ ! -f unpacked || $(<unpacked) != "$pins" ]] || exit 0

echo "dev: fetching the sources of libsodium and libzstd" >&2
rm -rf apt libsodium libzstd unpacked
mkdir -p apt/lists/partial
cd apt
signed='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
cat >sources.list <<END
deb-src $signed http://deb.debian.org/debian bookworm main
deb-src $signed http://deb.debian.org/debian-security bookworm-security main
END
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
# Without the second list, the sources would silently lack their security fixes.
"${apt[@]}" update --error-on=any
"${apt[@]}" source --download-only libsodium libzstd >/dev/null
sha256sum --check --quiet <<<"$pins"
for name in libsodium libzstd; do
  dpkg-source -q --no-copy --extract "$name"_*.dsc "../$name" 2>log || {
    cat log >&2
    exit 1
  }
done
cd ..
rm -r apt
echo "$pins" >unpacked
