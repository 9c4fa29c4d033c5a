"""JSON, written as each language writes it, since the policy reads the settings that code saves."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import invoke
from safeshell.languages.interpreter.library import acts, computes
from safeshell.languages.interpreter.values import Foreign, Handle, Instance, UnmodelledError, is_exact, joined, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


@computes("json.load|loads JSON.parse json_decode decode_json", takes=1)
def from_json(machine: Machine, arguments: Arguments) -> Value:
    try:
        value: Value = jsontext.loads(arguments.known_string(0))
    except ValueError:
        raise UnmodelledError from None
    return value


@acts("json.dump")
def dump(machine: Machine, arguments: Arguments) -> Value:
    target = arguments.get(1, "fp")
    if not isinstance(target, Handle):
        raise UnmodelledError
    options = {name: value for name, value in arguments.named.items() if name != "fp"}
    target.write(text_of(invoke(machine, Foreign("json.dumps"), Arguments(arguments[:1], options))))
    return None


@computes("json.dumps", takes=1, keywords="indent sort_keys ensure_ascii")
def python_json(machine: Machine, arguments: Arguments) -> Value:
    indent = arguments.integer(1, "indent")
    is_ascii = "ensure_ascii" not in arguments.named or arguments.flag("ensure_ascii")
    layout = Layout(indent, ", " if indent is None else ",", ": ", is_ascii, arguments.flag("sort_keys"))
    return layout.write(arguments.get(0))


@computes("JSON.stringify|generate|pretty_generate json_encode encode_json", takes=3)
def compact_json(machine: Machine, arguments: Arguments) -> Value:
    if arguments.get(1) is not None:  # a function that replaces values, or flags
        raise UnmodelledError
    indent = 2 if arguments.name == "pretty_generate" else arguments.integer(2) or None
    return Layout(indent, ",", ": " if indent else ":", is_ascii=False, is_sorted=False).write(arguments.get(0))


class Layout:
    MAX_INDENT = 10  # JavaScript goes no further.

    def __init__(self, indent: int | None, comma: str, colon: str, is_ascii: bool, is_sorted: bool) -> None:
        self.indent = indent
        self.comma = comma
        self.colon = colon
        self.is_ascii = is_ascii
        self.is_sorted = is_sorted

    def write(self, value: Value) -> str:
        if not is_exact(value) or not 0 <= (self.indent or 0) <= self.MAX_INDENT:
            raise UnmodelledError
        return self._value(value, 0)

    def _value(self, value: Value, depth: int) -> str:
        if isinstance(value, Instance):
            raise UnmodelledError
        if isinstance(value, list):
            return self._enclosed("[", [self._value(item, depth + 1) for item in value], "]", depth)
        if isinstance(value, dict):
            keys = sorted(value) if self.is_sorted else value
            pairs = [self._value(key, 0) + self.colon + self._value(value[key], depth + 1) for key in keys]
            return self._enclosed("{", pairs, "}", depth)
        if isinstance(value, str) and not self.is_ascii and not value.isascii():
            return '"' + "".join([jsontext.dumps(char)[1:-1] if char.isascii() else char for char in value]) + '"'
        return jsontext.dumps(value)

    def _enclosed(self, opener: str, parts: list[str], closer: str, depth: int) -> str:
        if self.indent is None or not parts:
            return opener + joined(parts, self.comma) + closer
        margin = "\n" + " " * self.indent * depth
        inner = margin + " " * self.indent
        return opener + inner + joined(parts, self.comma + inner) + margin + closer
