"""The sh by which an entry for a later event gets done without Python, as it mostly can.

`net/awaiting.py` has the files that it looks for. A shortcut ends the entry, or else leaves the event in `$event`.
It never uses `:` with a redirection, whose failure would end sh with a status that blocks a prompt.
"""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from safeshell.host import sessions
from safeshell.net.awaiting import FOLDER

if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.known.client_record import Protocol

# Codex runs an entry in the user's own shell, and zsh neither splits PATH nor passes over an idle pattern.
AS_SH = 'test -z "$ZSH_VERSION" || emulate -R sh'
# A client may complain of a hook that leaves its event unread. `exec` saves a process, and C the locale's files.
DONE = "{ test -x /bin/cat && LC_ALL=C exec /bin/cat >/dev/null; command -p cat >/dev/null; exit 0; }"
# If the variable came exported, no program could be started with a large event in it.
READ_EVENT = "unset event; event=$(LC_ALL=C command -p cat)"
ANY_USERS_STATE = ('"$HOME"/.local/state/safeshell', '"$XDG_STATE_HOME"/safeshell')


def unless_any_call_waits(states: Sequence[str] = ANY_USERS_STATE) -> str:
    """Ends the entry after a call if nothing at all waits for it. `states` are words for sh."""
    return f"{_find(_after_notes(states))} || {DONE}"


def after_call(states: Sequence[str]) -> str:
    """Goes on only if this very call needs Python. For a plain edit, it does the part that `net/edits.py` describes."""
    quoted = [shlex.quote(state) for state in states]
    steps = [
        unless_any_call_waits(quoted),
        READ_EVENT,
        "is_due=",
        f"for note in {_after_notes(quoted)}",
        'do test -s "$note" || continue',
        # The id may be empty, and bash 5.2 fails to match an empty quoted word that a backslash follows.
        'quoted_id=${note##*.}\\"',
        'case $event in *"$quoted_id"*) ;; *) continue;; esac',
        "case ${note##*/} in after.edit.*) ;; *) is_due=yes; continue;; esac",
        'IFS= read -r file <"$note" || continue',  # An edit's note names its file, which is copied to beside it.
        'test ! -f "$file" || LC_ALL=C command -p cat <"$file" >"${note%/*}/.edit.${note##*/after.edit.}" || continue',
        'true >"$note"',
        "done",
        'test "$is_due" || exit 0',
    ]
    return "; ".join(steps)


def on_prompt(state: str, protocol: Protocol) -> str:
    """Ends the session's turn, if that is all there is to do: the prompt is the user's, and nothing waits for it."""
    field = next((theirs for theirs, ours in protocol.fields.items() if ours == "session_id"), "session_id")
    not_users = "".join(f"*{shlex.quote(start.strip('<>'))}*) ;; " for start in protocol.own_prompts)
    state = shlex.quote(state)
    waiting = _find(f'{state}/{FOLDER}/*."$session".*')
    turn = f"{state}/" + sessions.file_of('"$session"')
    steps = [
        READ_EVENT,
        # Cutting a long text is quick only near its start.
        f"""case $event in {not_users}'{{"{field}":'*) session=${{event#*:*\\"}}""",
        'session=${session%%\\"*}',
        f"{waiting} || {{ test -f {turn} && true >{turn} && exit; }};; esac",
    ]
    return "; ".join(steps)


def _after_notes(states: Sequence[str]) -> str:
    return " ".join(f"{state}/{FOLDER}/after.*" for state in states)


def _find(patterns: str) -> str:
    """Succeeds if one of these files has something in it."""
    return f'for note in {patterns}; do test -s "$note" && break; done; test -s "$note"'
