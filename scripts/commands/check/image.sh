# shellcheck shell=bash
# Usage: check image
# As root, builds the Dockerfile with buildah and plays a match in it. PITWALL=F skips compiling.
source "$(dirname "$0")/../../common.sh"

if ((EUID != 0)); then
  say "this needs root. With Docker: docker build -t pitwall ."
  exit 2
fi
need container image web
work=$root/build/image
mkdir -p "$work"
buildah=(buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs)

# import_image TAR NAME
import_image() {
  local container
  container=$("${buildah[@]}" from scratch)
  "${buildah[@]}" add --quiet "$container" "$1" /
  "${buildah[@]}" commit --quiet --rm "$container" "$2"
} >&2

if [[ -n ${PITWALL:-} ]]; then
  # Only the last stage is built, and the given program stands for the stage that compiles.
  rm -rf "$work/given"
  "$root/scripts/stage-image.sh" "$PITWALL" "$work/given/image"
  tar -C "$work/given" -cf "$work/given.tar" image
  import_image "$work/given.tar" build
  sed -n '/^FROM scratch/,$p' "$root/Dockerfile" >"$work/Dockerfile"
  sources=(--file "$work/Dockerfile" "$work/given")
else
  # No registry is needed: the base is made from Debian's packages, under the name that FROM uses.
  if ! "${buildah[@]}" inspect --type image debian:12-slim >/dev/null 2>&1; then
    mmdebstrap --variant=minbase --mode=root bookworm "$work/base.tar" >&2
    import_image "$work/base.tar" docker.io/library/debian:12-slim
  fi
  sources=("$root")
  # npm in the build then trusts what npm on this host does.
  if [[ -f ${NODE_EXTRA_CA_CERTS:-} ]]; then
    sources=(--volume "$NODE_EXTRA_CA_CERTS:/run/npm-ca.pem:ro" --build-arg NODE_EXTRA_CA_CERTS=/run/npm-ca.pem "$root")
  fi
fi
# Only Docker's format keeps the health check.
"${buildah[@]}" bud --format docker --isolation chroot --pull-never --tag pitwall "${sources[@]}" >&2

container=$("${buildah[@]}" from --pull-never pitwall)
trap '"${buildah[@]}" rm "$container" >/dev/null && "${buildah[@]}" rmi --prune >/dev/null' EXIT
IMAGE_ROOT=$("${buildah[@]}" mount "$container")
IMAGE_CONFIG=$("${buildah[@]}" inspect --type image pitwall)
IMAGE_ROOT=$IMAGE_ROOT IMAGE_CONFIG=$IMAGE_CONFIG unshare --net node "$root/tests/fleet/image.test.mjs"
