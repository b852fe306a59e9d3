# shellcheck shell=bash
# Usage: lint [PATH...]
# Checks the layers' rules, format, clang-tidy, shellcheck, ESLint and tsc: in all files, or the given ones.
source "$(dirname "$0")/../common.sh"

# Configures a preset and makes its generated headers, without compiling anything.
prepare() {
  configure "$1" || return
  ninja -C "build/$1" -t targets all | grep -o '^cmake_object_order_depends_target_[^:]*' |
    xargs ninja -C "build/$1" --quiet -j "$jobs" | sed '/^ninja: no work/d' >&2
}

# tidy PRESET: checks the files named on stdin, a line each.
tidy() {
  # The benchmark's Jolt and MuJoCo programs need their engines' headers, which are no part of a checkout.
  sed -E '\,tests/bench/(jolt|mujoco)/,d' |
    xargs --no-run-if-empty --delimiter='\n' --max-args=1 --max-procs="$jobs" \
      scripts/tidy-unit.sh "build/$1"
}

tidy_files() {
  prepare lint-files && printf '%s\n' "$@" | tidy lint-files
}

# The unity batches, then each source that is in none: it stands alone or belongs to no target.
list_units() {
  local batches
  mapfile -t batches < <(jq -r '.[].file | select(contains("/Unity/"))' \
    build/lint/compile_commands.json | xargs --delimiter='\n' ls -S)
  # Largest first, so that no core is left with a long one at the end.
  printf '%s\n' "${batches[@]}"
  comm -23 <(printf '%s\n' "${cpp_files[@]/#/"$root"/}" | grep '\.cpp$' | sort) \
    <(sed -n 's/^#include "\(.*\)"$/\1/p' "${batches[@]}" | sort)
}

# Most of clang-tidy's time goes on parsing library headers, so it gets each target as one batch.
tidy_everything() {
  prepare lint && list_units | tidy lint
}

lint_web() {
  local tools=client/web/node_modules/.bin modules status=0
  need web && scripts/install-npm-packages.sh || return
  mapfile -t modules < <(git ls-files --cached --others --exclude-standard 'client/web/*.ts')
  scripts/check-rules.sh "${modules[@]}" || status=1
  $tools/tsc --project client/web || status=1
  $tools/eslint --config client/web/eslint.config.mjs --max-warnings 0 "${web_files[@]}" || status=1
  return $status
}

need format
select_files "$@"
((${#cpp_files[@]} + ${#shell_files[@]} == 0)) || need build develop lint

failed=()
if ((${#web_files[@]} > 0)); then
  lint_web || failed+=("ESLint or tsc")
fi
if ((${#shell_files[@]} > 0)); then
  shellcheck --external-sources --source-path=SCRIPTDIR "${shell_files[@]}" ||
    failed+=(shellcheck)
fi
if ((${#cpp_files[@]} > 0)); then
  scripts/check-rules.sh "${cpp_files[@]}" || failed+=(rules)
  clang-format-19 --dry-run --Werror "${cpp_files[@]}" || failed+=("clang-format (run ./dev format)")
  if (($# > 0)); then
    tidy_files "${cpp_files[@]}" || failed+=(clang-tidy)
  else
    tidy_everything || failed+=(clang-tidy)
  fi
fi

if ((${#failed[@]} > 0)); then
  say "lint failed: ${failed[*]}"
  exit 1
fi
say "lint passed: ${#cpp_files[@]} C++, ${#shell_files[@]} shell and ${#web_files[@]} TypeScript or JavaScript files"
