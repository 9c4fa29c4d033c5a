"""The plain YAML that pnpm-workspace.yaml is written in. Anything more, such as an anchor, raises ValueError."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import NESTING

QUOTES = ("'", '"')
UNREAD_MARKS = tuple("&*!|>?%@`")  # anchors, aliases, tags, block texts, and what is reserved


class Line:
    def __init__(self, indent: int, text: str) -> None:
        self.indent = indent
        self.text = text


def read_key(document: str, key: str) -> object:
    """The value of a top-level key, or None. The other keys' values are not read, so they may hold anything."""
    if not is_known(document):
        raise ValueError("unknown text")
    lines = [Line(len(text) - len(text.lstrip()), text.strip()) for text in document.splitlines()]
    lines = [line for line in lines if line.text.partition("#")[0].strip() not in ("", "---")]
    for name, value in _entries(lines):
        if name == key:
            return _block(value, depth=0)
        if name == "<<":
            raise ValueError("merged keys")
    return None


def _entries(lines: list[Line]) -> list[tuple[str, list[Line]]]:
    """A mapping's keys, each with the lines of its value."""
    entries: list[tuple[str, list[Line]]] = []
    for line in lines:
        if entries and (line.indent > lines[0].indent or line.text.startswith(("- ", "]", "}"))):
            entries[-1][1].append(line)
            continue
        name, rest = _scalar(line.text, ends="")
        if not rest.startswith(":"):
            raise ValueError("not a mapping")
        value = _skip_space(rest[1:])
        entries.append((name, [Line(line.indent + 1, value)] if value else []))
    return entries


def _block(lines: list[Line], depth: int) -> object:
    if not lines:
        return None
    if depth > NESTING:
        raise ValueError("nested too deeply")
    first = lines[0].text
    if all(line.text.startswith("- ") for line in lines):
        return [_block([Line(0, line.text[1:].lstrip())], depth + 1) for line in lines]
    if not first.startswith(("[", "{")) and _scalar(first, ends="")[1].startswith(":"):
        return {name: _block(value, depth + 1) for name, value in _entries(lines)}
    value, rest = _flow("\n".join([line.text for line in lines]), ends="", depth=depth)
    if rest:
        raise ValueError("text after a value")
    return value


def _flow(text: str, ends: str, depth: int) -> tuple[object, str]:
    """A value in brackets, in braces or on its own, and the text after it."""
    closer = {"[": "]", "{": "}"}.get(text[:1])
    if closer is None:
        return _scalar(text, ends)
    items: list[object] = []
    pairs: dict[object, object] = {}
    rest = _skip_space(text[1:])
    while not rest.startswith(closer):
        if depth > NESTING:
            raise ValueError("nested too deeply")
        item, rest = _flow(rest, ",]}", depth + 1)
        items.append(item)
        if closer == "}" and rest.startswith(":"):
            pairs[str(item)], rest = _flow(_skip_space(rest[1:]), ",]}", depth + 1)
        if not rest.startswith((",", closer)):
            raise ValueError("an open list")
        rest = _skip_space(rest.removeprefix(","))
    return (items if closer == "]" else pairs), _skip_space(rest[1:])


def _scalar(text: str, ends: str) -> tuple[str, str]:
    """A quoted or plain text, and what follows it."""
    if text.startswith(QUOTES):
        value, closed, rest = text[1:].partition(text[0])
        if not closed or "\\" in value or "\n" in value:
            raise ValueError("an escape or an open quote")
        return value, _skip_space(rest)
    if text.startswith((*UNREAD_MARKS, "{", "[", "- ")):
        raise ValueError("not plain text")
    for index, char in enumerate(text):
        is_comment = char == "#" and text[index - 1].isspace()
        ends_key = char == ":" and not text[index + 1 : index + 2].strip()
        if is_comment or ends_key or char == "\n" or char in ends:
            return text[:index].rstrip(), _skip_space(text[index:])
    return text, ""


def _skip_space(text: str) -> str:
    text = text.lstrip()
    while text.startswith("#"):
        text = text.partition("\n")[2].lstrip()
    return text
