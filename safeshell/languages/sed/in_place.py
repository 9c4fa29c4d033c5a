"""What `sed -i` does to a file."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.host import FileError
from safeshell.host.known_values import known_to
from safeshell.known.keys import keys_by_shape
from safeshell.known.secrets import is_settings_file
from safeshell.world.effects import Copy, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.sed.script import Command
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# After an edit of one of these, the new text matters: it may be run, or hold a client's hooks.
WATCHED = (".sh", ".bash", ".zsh", ".json", ".jsonc", ".toml", ".sql", "akefile", "ustfile", ".gitignore")


def edit_file(commands: list[Command], call: Call, word: str) -> Effects:
    if call.kind(word) != "file" and is_known(word):
        yield Write(word, None, "edit")  # Some paths matter whether or not they are there now.
        return
    if suffix := call.value("-i"):
        yield Copy(word, suffix.replace("*", word) if "*" in suffix else word + suffix)
    quiet = call.has("-n")
    if _deletes_every_line(commands) or (quiet and not any(map(_prints, commands))):
        yield Write(word, "")
    elif word.endswith(WATCHED) or _is_new_or_settings(call, word) or _holds_a_key(call, word):
        from safeshell.languages.sed.editor import edited  # lazy

        yield Write(word, edited(commands, call, call.disk.content(word, call.cwd) or "", quiet), "edit")
    else:
        yield Write(word, None, "edit")


def _is_new_or_settings(call: Call, word: str) -> bool:
    origin = call.disk.entry(call.path(word)).origin
    return not origin or (call.disk.journal.reads_settings and is_settings_file(origin, call.disk.host.home))


def _holds_a_key(call: Call, word: str) -> bool:
    """Whether a later commit depends on what the edit leaves."""
    host = call.disk.host
    try:
        text = host.read(call.disk.entry(call.path(word)).origin) or ""
    except FileError:
        return False  # The file is then taken to keep what it has.
    return bool(keys_by_shape(text) or known_to(host).found_in(text))


def _deletes_every_line(commands: list[Command]) -> bool:
    if not commands or commands[0].name != "d" or commands[0].negated:
        return False
    spelled = [(address.kind, address.text) for address in commands[0].addresses]
    return spelled in ([], [("position", "1"), ("position", "$")])


def _prints(command: Command) -> bool:
    return command.name in "pP" or "p" in command.flags
