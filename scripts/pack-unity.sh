#!/usr/bin/env bash
# Usage: pack-unity.sh OUT.tgz VERSION NOTICES WINDOWS_DLL LINUX_SO ARM64_SO
# Makes the package for Unity's Package Manager from the C# sources and these libraries.
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "$0")")")
name=com.pitwall.client
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
package=$work/package

install -Dm644 -t "$package/Runtime" "$root"/client/c/csharp/*.cs
install -m644 "$root/LICENSE" "$package/LICENSE.md"
install -m644 "$3" "$package/Third Party Notices.md"
install -Dm644 "$4" "$package/Plugins/Windows/x86_64/pitwall.dll"
install -Dm644 "$5" "$package/Plugins/Linux/x86_64/libpitwall.so"
install -Dm644 "$6" "$package/Plugins/EmbeddedLinux/ARM64/libpitwall.so"
cat >"$package/package.json" <<END
{
  "name": "$name",
  "version": "$2",
  "displayName": "Pitwall",
  "description": "Plays, watches and verifies Pitwall races, with a server or without one.",
  "unity": "2021.3"
}
END
# On Windows, an assembly named Pitwall would be taken for the library, pitwall.dll.
cat >"$package/Runtime/Pitwall.Client.asmdef" <<END
{"name": "Pitwall.Client", "autoReferenced": true, "noEngineReferences": true}
END

# platform "GROUP: NAME" ENABLED SETTING...
platform() {
  printf '  - first:\n      %s\n    second:\n      enabled: %s\n      settings:' "$1" "$2"
  if (($# > 2)); then printf '\n        %s' "${@:3}"; else printf ' {}'; fi
  echo
}

importer() {
  case $1 in
    *.cs) echo 'MonoImporter:' ;;
    *.asmdef) echo 'AssemblyDefinitionImporter:' ;;
    package.json) echo 'PackageManifestImporter:' ;;
    *.md) echo 'TextScriptImporter:' ;;
    *.dll | *.so) printf 'PluginImporter:\n  serializedVersion: 2\n' ;;
    *) printf 'folderAsset: yes\nDefaultImporter:\n' ;;
  esac
  echo '  externalObjects: {}'
  [[ $1 == *.dll || $1 == *.so ]] || return 0
  echo '  platformData:'
  platform 'Any: ' 0
  local editor=('Editor: Editor' 1 'CPU: x86_64' 'DefaultValueInitialized: true')
  case $1 in
    */Windows/*)
      platform "${editor[@]}" 'OS: Windows'
      platform 'Standalone: Win64' 1 'CPU: x86_64'
      ;;
    */Linux/*)
      platform "${editor[@]}" 'OS: Linux'
      platform 'Standalone: Linux64' 1 'CPU: x86_64'
      ;;
    *)
      platform 'Editor: Editor' 0 'DefaultValueInitialized: true'
      platform 'EmbeddedLinux: EmbeddedLinux' 1 'CPU: ARM64'
      ;;
  esac
}

# Unity passes over whatever in a package has no .meta file. A GUID comes from its path, so that a
# project's references survive an upgrade.
mapfile -t paths < <(find "$package" -mindepth 1 -printf '%P\n')
for path in "${paths[@]}"; do
  {
    echo 'fileFormatVersion: 2'
    echo "guid: $(sha256sum <<<"$name/$path" | cut -c1-32)"
    importer "$path"
  } >"$package/$path.meta"
done
tar -czf "$1" -C "$work" --sort=name --owner=0 --group=0 --numeric-owner package
