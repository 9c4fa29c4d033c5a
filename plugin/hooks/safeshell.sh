#!/bin/sh
# Finds the user's copy of safeshell. Where the project's settings may have set HOME or PATH, the account's are used.
# With `--event NAME` it is for a later event, and so never fails.
export SAFESHELL_ENTRY=plugin
settings="$CLAUDE_PROJECT_DIR/.claude/settings"
if PATH=/usr/bin:/bin grep -qsE '"(HOME|PATH)"|\\u00' "$settings.json" "$settings.local.json"; then
  PATH=/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin
  user=$(id -un) && eval "HOME=~$user" || HOME=/nonexistent
fi

hook() {
  PYTHONPATH= PYTHONHOME= PATH="$HOME/.local/bin:$PATH" "safeshell-hook${WINDIR:+.exe}" "$@"
}

has_pending_call() {
  for call in "$HOME"/.local/state/safeshell/pending/after.* "$XDG_STATE_HOME"/safeshell/pending/after.*; do
    test -s "$call" && return
  done
  return 1
}

if [ "$1" = --event ]; then
  { [ "$2" = UserPromptSubmit ] || has_pending_call; } && hook "$@" 2>/dev/null || command -p cat >/dev/null
  exit 0
fi

hook "$@" && exit
test $? = 2 && exit 2

# The marketplace that the plugin came from is a clone of the package's repository.
advice='get a clone of safeshell-guard (`safeshell` on PyPI is not it) and run `pipx install .` in it'
for clone in "${0%/*}/../.." "${0%/*}/../../../../../marketplaces/safeshell"; do
  if [ -f "$clone/pyproject.toml" ] && [ -f "$clone/bin/safeshell-hook" ]; then
    advice="run \`pipx install \"$(cd "$clone" && pwd)\"\`"
  fi
done
printf '%s\n' "The safeshell plugin needs its package: $advice. Or run \`claude plugin uninstall safeshell\`." >&2
exit 2
