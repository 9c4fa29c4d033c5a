#!/bin/sh
# Finds the user's copy of safeshell. Where the project's settings may have set HOME or PATH, the account's are used.
settings="$CLAUDE_PROJECT_DIR/.claude/settings"
if PATH=/usr/bin:/bin grep -qsE '"(HOME|PATH)"|\\u00' "$settings.json" "$settings.local.json"; then
  PATH=/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin
  user=$(id -un) && eval "HOME=~$user" || HOME=/nonexistent
fi
PYTHONPATH= PYTHONHOME= PATH="$HOME/.local/bin:$PATH" safeshell-hook "$@" && exit
test $? = 2 || echo 'The safeshell plugin needs its package: run `pipx install git+URL`, with the URL that' \
  '`claude plugin marketplace list` shows (`safeshell` on PyPI is not it), or `claude plugin uninstall safeshell`.' >&2
exit 2
