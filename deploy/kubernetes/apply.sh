#!/usr/bin/env bash
# Usage: apply.sh statefulset|agones IMAGE
# Deploys to kubectl's current cluster and namespace. The first run makes the signing key, the admin
# token and the webhook secret. Each run copies this shell's PITWALL_* variables into the settings.
set -euo pipefail
here=$(dirname "$(realpath "$0")")

if (($# != 2)) || [[ ! -f $here/$1/kustomization.yaml ]]; then
  echo "Usage: $0 statefulset|agones IMAGE" >&2
  exit 2
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An error stops the script, so that a cluster that does not answer never passes for an empty one.
# shellcheck disable=SC2016 # The dollars are the template's.
kept=$(kubectl get secret pitwall-settings --ignore-not-found --output \
  go-template='{{range $name, $value := .data}}{{$name}} {{$value}}{{"\n"}}{{end}}')
keys=$(kubectl get secret pitwall-keys --ignore-not-found --output name)

mkdir "$scratch/settings"
cd "$scratch/settings"
printf %s "$(openssl rand -hex 32)" >PITWALL_ADMIN_TOKEN
printf %s "whsec_$(openssl rand -base64 32)" >PITWALL_WEBHOOK_SECRET
while read -r name value; do
  if [[ -n $name ]]; then base64 --decode <<<"$value" >"$name"; fi
done <<<"$kept"
for name in "${!PITWALL_@}"; do
  if [[ $name != PITWALL_UPLOAD_URL ]] && manifest=$(grep -rlw "name: $name" "$here/$1"); then
    echo "The exported $name is left out, because $manifest sets it. Change it there." >&2
  else
    printf %s "${!name}" >"$name"
  fi
done
if [[ $1 == agones && ! -s PITWALL_UPLOAD_URL ]]; then
  echo "A pod's disk dies with it: set PITWALL_UPLOAD_URL to where replays should go." >&2
  exit 2
fi

cd "$scratch"
kubectl create secret generic pitwall-settings --from-file=settings --dry-run=client --output yaml |
  kubectl apply --server-side --force-conflicts --filename -
if [[ -z $keys ]]; then
  openssl genpkey -algorithm ed25519 -out signing.key
  openssl pkey -in signing.key -pubout -out signing.key.pub
  kubectl create secret generic pitwall-keys --from-file=signing.key --from-file=signing.key.pub
fi

# Servers read their Secrets once, so a change to either must also change the pods' template.
revision=$(kubectl get secret pitwall-keys pitwall-settings --output jsonpath='{.items[*].data}' |
  openssl dgst -sha256 -r | cut -c1-16)
cp -r "$here/$1" base
cat >kustomization.yaml <<EOF
resources: [base]
images:
  - {name: pitwall, newName: "$2"}
patches:
  - target: {kind: "Fleet|StatefulSet"}
    patch: |
      - {op: add, path: /spec/template/metadata/annotations/pitwall-secrets, value: "$revision"}
EOF
# Without an upload, a pod's volume holds the only copy of its replays, so none is deleted.
if [[ $1 == statefulset && -s settings/PITWALL_UPLOAD_URL && ! -e settings/PITWALL_KEEP_REPLAYS_BYTES ]]; then
  cat >>kustomization.yaml <<EOF
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: PITWALL_KEEP_REPLAYS_BYTES, value: "16000000000"}
EOF
fi
kubectl apply --kustomize .
