"""The ways in which make cuts up text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

CLOSERS = {"(": ")", "{": "}"}
MODIFIERS = ("export", "unexport", "override", "private", "define", "undefine")


class Assignment:
    """`modifiers name operator value`, none of it expanded. `define` and `undefine` count as modifiers."""

    def __init__(self, modifiers: list[str], name: str, operator: str, value: str) -> None:
        self.modifiers = modifiers
        self.name = name
        self.operator = operator
        self.value = value


def assignment_in(line: str) -> Assignment | None:
    start = end = find_outside(line, ":=")
    if start < 0:
        start = end = len(line)
    elif line[start] == "=":
        start -= line[:start].endswith(("+", "?", "!"))
        end += 1
    elif line.startswith((":=", "::=", ":::="), start):
        end = line.index("=", start) + 1
    else:
        return None
    modifiers = []
    name = line[:start].strip()
    while True:
        word, rest = first_word(name)
        if word not in MODIFIERS or not rest:
            break
        modifiers.append(word)
        name = rest
    is_directive = "define" in modifiers or "undefine" in modifiers
    if not is_directive and (start == end or find_outside(name, " \t") >= 0):
        return None
    return Assignment(modifiers, name, line[start:end] or "=", line[end:].lstrip())


def logical_lines(text: str) -> Iterator[str]:
    """A line that ends in a backslash goes on in the next. Both stay as they were written."""
    parts = []
    for line in text.split("\n"):
        parts.append(line)
        if not _is_escaped(line, len(line)):
            yield "\n".join(parts)
            parts = []
    if parts:
        yield "\n".join(parts)


def _is_escaped(text: str, index: int) -> bool:
    start = index
    while start and text[start - 1] == "\\":
        start -= 1
    return (index - start) % 2 == 1


def joined(line: str) -> str:
    """Outside a recipe, a line break and the blanks around it become one blank."""
    if "\n" not in line:
        return line
    first, *middle, last = line.split("\\\n")
    return " ".join([first.rstrip(" \t"), *filter(None, [part.strip(" \t") for part in middle]), last.lstrip(" \t")])


def find_outside(text: str, characters: str, start: int = 0) -> int:
    """Where the first of these characters stands outside any reference, or -1."""
    places = dict.fromkeys(characters, -1)
    while True:
        # Only a place that lay inside the last reference is looked for again, which keeps long lines linear.
        places = {one: text.find(one, start) if place < start else place for one, place in places.items()}
        places = {one: place for one, place in places.items() if place >= 0}
        if not places:
            return -1
        first = min(places.values())
        while start <= first:
            dollar = text.find("$", start, first)
            if dollar < 0:
                return first
            start = reference_end(text, dollar)


def cut(text: str, characters: str) -> tuple[str, str, str]:
    """As `str.partition` at the first of the characters, but not in a reference. A backslash makes one plain."""
    head: list[str] = []
    start = 0
    while (index := find_outside(text, characters, start)) >= 0:
        if not _is_escaped(text, index):
            return "".join(head) + text[start:index], text[index], text[index + 1 :]
        head.append(text[start : index - 1] + text[index])
        start = index + 1
    return "".join(head) + text[start:], "", ""


def first_word(line: str) -> tuple[str, str]:
    """The line's first word, and the rest."""
    word, *rest = line.split(None, 1) or [""]
    return word, "".join(rest)


def file_names(text: str) -> list[str]:
    """The targets in a list. A backslash keeps a blank in a name, and `./` at the start counts for nothing."""
    names = [name.replace("\0", " ") for name in text.replace("\\ ", "\0").split()]
    return [_without_dot(name) if name.startswith("./") else name for name in names]


def _without_dot(name: str) -> str:
    while name.startswith("./") and name[2:].strip("/"):
        name = name[2:].lstrip("/")
    return name


def reference_end(text: str, dollar: int) -> int:
    """Where the `$x`, `$(…)` or `${…}` at `dollar` ends. Only brackets of its own kind nest."""
    opener, end = text[dollar + 1 : dollar + 2], dollar + 2
    if opener not in CLOSERS:
        return end
    depth = 1
    while depth:
        close = text.find(CLOSERS[opener], end)
        if close < 0:
            return len(text)
        depth += text.count(opener, end, close) - 1
        end = close + 1
    return end


def split_arguments(text: str, opener: str, most: int = 0) -> list[str]:
    """Cuts at commas outside brackets of the call's own kind. The last of `most` arguments keeps its commas."""
    parts: list[list[str]] = []
    depth = 0
    for piece in text.split(","):
        if depth <= 0 and (not most or len(parts) < most):
            parts.append([])
        parts[-1].append(piece)
        depth += piece.count(opener) - piece.count(CLOSERS[opener])
    return [",".join(part) for part in parts]
