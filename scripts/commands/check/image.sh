# shellcheck shell=bash
# Usage: check image
# As root, builds the Dockerfile with buildah and plays a match in it. PITWALL=F skips compiling.
source "$(dirname "$0")/../../common.sh"

if ((EUID != 0)); then
  say "this needs root. With Docker: docker build -t pitwall ."
  exit 2
fi
need container web
work=$root/build/image
mkdir -p "$work"
cd "$root"
buildah=(buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs)

# No registry is needed: the base is made from Debian's packages, under the name that FROM uses.
if ! "${buildah[@]}" inspect --type image debian:12-slim >/dev/null 2>&1; then
  [[ -f $work/base.tar ]] || mmdebstrap --variant=minbase --mode=root bookworm "$work/base.tar"
  base=$("${buildah[@]}" from scratch)
  "${buildah[@]}" add --quiet "$base" "$work/base.tar" /
  "${buildah[@]}" commit --quiet --rm "$base" docker.io/library/debian:12-slim
fi >&2

sources=(.)
# npm in the build then trusts what npm on this host does.
if [[ -f ${NODE_EXTRA_CA_CERTS:-} ]]; then
  sources=(--volume "$NODE_EXTRA_CA_CERTS:/run/npm-ca.pem:ro" --build-arg NODE_EXTRA_CA_CERTS=/run/npm-ca.pem .)
fi
if [[ -n ${PITWALL:-} ]]; then
  rm -rf "$work/given"
  scripts/stage-image.sh "$PITWALL" "$work/given/image"
  sed -n '/^FROM scratch/,$p' Dockerfile >"$work/Dockerfile"
  given=$("${buildah[@]}" from scratch)
  tar -C "$work/given" -cf "$work/given.tar" image
  "${buildah[@]}" add --quiet "$given" "$work/given.tar" / >&2
  "${buildah[@]}" commit --quiet --rm "$given" build >&2
  sources=(--file "$work/Dockerfile" "$work/given")
fi
# Only Docker's format keeps the health check.
"${buildah[@]}" bud --format docker --isolation chroot --pull-never --tag pitwall "${sources[@]}" >&2

container=$("${buildah[@]}" from --pull-never pitwall)
trap '"${buildah[@]}" rm "$container" >/dev/null && "${buildah[@]}" rmi --prune >/dev/null' EXIT
IMAGE_ROOT=$("${buildah[@]}" mount "$container")
IMAGE_CONFIG=$("${buildah[@]}" inspect --type image pitwall)
IMAGE_ROOT=$IMAGE_ROOT IMAGE_CONFIG=$IMAGE_CONFIG unshare --net node tests/fleet/image.test.mjs
