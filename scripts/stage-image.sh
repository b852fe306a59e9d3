#!/usr/bin/env bash
# Usage: stage-image.sh PROGRAM ROOT
# Fills the folder ROOT with all that the container image holds.
set -euo pipefail
program=$1
root=$2

install -D --strip "$program" "$root/usr/bin/pitwall"
install -D -m 644 "$(dirname "$0")/../LICENSE" "$root/usr/share/doc/pitwall/copyright"
install -d "$root/var/lib/dpkg/status.d" "$root/usr/lib/ssl"

# Each library comes with its licence, and with its package's record for vulnerability scanners.
libraries=$(ldd "$program" | grep -o '/[^ ]*')
for library in $libraries; do
  install -D "$library" "$root$library"
  owner=$(dpkg-query --search "*/$(basename "$(realpath "$library")")" | grep -F "$(uname -m)-linux" | sed -n 1p)
  package=${owner%%:*}
  dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
  install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
read -ra compiled_in <<<"$(sed -n 's/^in-program //p' "$(dirname "$0")/packages.txt")"
for package in "${compiled_in[@]}"; do
  install -D -m 644 "/usr/share/doc/$package/copyright" "$root/usr/share/doc/$package/copyright"
done
install -D -m 644 /usr/share/common-licenses/Apache-2.0 "$root/usr/share/common-licenses/Apache-2.0"
install -D -m 644 /etc/os-release "$root/etc/os-release"

# For webhooks and uploads over HTTPS.
install -D -m 644 /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/ca-certificates.crt"
ln -s /etc/ssl/certs/ca-certificates.crt "$root/usr/lib/ssl/cert.pem"

echo 'pitwall:x:10001:10001::/var/lib/pitwall:' >"$root/etc/passwd"
echo 'pitwall:x:10001:' >"$root/etc/group"
echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
install -d -o 10001 -g 10001 "$root/var/lib/pitwall" "$root/var/lib/pitwall/replays"
