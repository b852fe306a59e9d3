# shellcheck shell=bash
# Usage: check kubernetes AGONES
# Checks deploy/kubernetes on a real API server, and the SDK client by a checkout of Agones.
source "$(dirname "$0")/../../common.sh"

if [[ ! -f ${1:-}/install/yaml/install.yaml ]]; then
  say "name a checkout of https://github.com/agones-dev/agones, release 1.60 or later"
  exit 2
fi
for tool in etcd kube-apiserver kubectl; do
  if ! command -v "$tool" >/dev/null; then
    say "$tool is not on PATH. conda-forge has etcd, kubernetes-server and kubernetes-client."
    exit 2
  fi
done
find_pitwall
AGONES_SOURCE=$(realpath "$1")
export AGONES_SOURCE
node "$root/tests/fleet/kubernetes.test.mjs"
node "$root/tests/fleet/agones.test.mjs"
