"""Replacing a part of a text, which is most of what a script that edits a file does."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import COMPUTED, MAX_GROWTH, Pattern, UnmodelledError, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


REGEX_SIGNS = "\\[(.|*+?^${"


def literal_of(separator: Value) -> str:
    """The one text that a separator matches."""
    if isinstance(separator, Pattern):
        plain = separator.replace("\\r?", "").replace("\\n", "\n").replace("\\t", "\t")
        if "i" in separator.flags or any(sign in plain for sign in REGEX_SIGNS):
            raise UnmodelledError
        separator = plain
    if not isinstance(separator, str) or not separator or not is_known(separator):
        raise UnmodelledError
    return separator


@computes(".replace|replaceAll|sub|gsub", takes=4)
def replace(machine: Machine, arguments: Arguments) -> Value:
    if isinstance(arguments.get(0), Pattern):  # Python's `pattern.sub(new, text)`
        return call_builtin(machine, "re.sub", arguments)
    if machine.language == "python" and len(arguments) == 2:  # of a path
        return call_builtin(machine, "os.rename", [arguments.known_string(0), arguments[1]])
    text, old, new = arguments.string(0), arguments.string(1), arguments.string(2)
    is_all = machine.language == "python" or arguments.name in ("replaceAll", "gsub")
    if isinstance(old, Pattern) or machine.language == "awk":
        flags = (old.flags if isinstance(old, Pattern) else "") + ("g" if is_all else "")
        return call_builtin(machine, "op-substitute", [Pattern(old, flags), new, text])
    has_references = {"javascript": "$", "ruby": "\\"}.get(machine.language, COMPUTED) in new
    if has_references or len(text) * len(new) > MAX_GROWTH:
        raise UnmodelledError
    count = arguments.integer(3)
    if count is None:
        count = -1 if is_all else 1
    return joined(text.split(literal_of(old), count), new)
