"""Format strings."""

from __future__ import annotations

from safeshell.base.holes import fill
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import (
    MAX_GROWTH,
    NUMBER,
    Fixed,
    UnmodelledError,
    is_number,
    is_placed,
    joined,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


BRACE_FIELD = r"\{\{|\}\}|\{(\w*)([^{}]{0,40})\}"


PERCENT_FIELD = r"%%|%(?:\((\w+)\))?([-+ #*\d.]{0,9}[a-zA-Z])"


@computes("% sprintf util.format .format", takes=None, keywords=None)
def fill_in(machine: Machine, arguments: Arguments) -> Value:
    """Plain `%s`, `%d` and `{}` are filled in. Any other field is a hole."""
    if is_number(left := arguments.get(0)):
        right = arguments.get(1)
        if arguments.name == "%" and isinstance(left, int) and isinstance(right, int) and left >= 0 and right > 0:
            return left % right
        return NUMBER
    template = arguments.string(0)
    values = arguments.sequence(1) if arguments.name == "%" and isinstance(arguments.get(1), list) else arguments[1:]
    is_braces = arguments.name == "format" and machine.language == "python"
    named = arguments.named | {str(index): value for index, value in enumerate(values)}
    if arguments.name == "%" and isinstance(arguments.get(1), dict):
        named = arguments.mapping(1)
    if not fill(template, "") or not is_placed(values):
        raise UnmodelledError
    import re  # lazy

    pending = list(values)

    def field(match: re.Match[str]) -> str:
        if match[0] in ("%%", "{{", "}}"):
            return match[0][0]
        name, style = match.groups()
        if "*" in style or (not name and not pending):
            raise UnmodelledError
        value = named.get(name, vague(arguments.everything())) if name else pending.pop(0)
        text = machine.as_text(value)
        if style in ("", "s") or (style == "d" and text.isdecimal() and text[0] != "0"):
            return text if len(text) * len(template) < MAX_GROWTH else vague(text)
        return NUMBER if is_number(value) else vague(value)

    filled = re.sub(BRACE_FIELD if is_braces else PERCENT_FIELD, field, template)
    is_unpacked = machine.language == "python" and values is arguments.get(1) and not isinstance(values, Fixed)
    if is_unpacked and (pending or len(values) == 1):  # Python shows a list whole, and unpacks only a tuple.
        raise UnmodelledError
    return joined([filled, vague(pending)]) if pending and machine.language == "javascript" else filled
