"""Assignments to variables and arrays."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.evaluate.simple import present
from safeshell.evaluate.state import ATTRIBUTE, EXPORT
from safeshell.evaluate.words.expand import chunks, fields, text_of, variants
from safeshell.syntax.nodes import Array, Literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Assignment, Word

    Items = list[tuple[str | None, str]]  # the values for an array, each with its index if it names one


class ArrayWord(str):
    """The `name=` of `declare name=(…)`, which carries the items past the expansion of the command's words."""

    items: Items


def elements(value: object) -> dict[str, str]:
    """A variable's value as an array."""
    if isinstance(value, str):
        return {"0": value}
    return dict(value) if isinstance(value, tuple) else {}


def referent(sh: Shell, name: str) -> str:
    """The variable that a name stands for: another one after `declare -n`."""
    return str(sh.get(name) or name) if "n" in sh.get(ATTRIBUTE + name, "") else name


def subscript(sh: Shell, name: str, index: str) -> str:
    if "A" in sh.get(ATTRIBUTE + name, ""):
        return index
    from safeshell.evaluate.words.arithmetic import calculate  # lazy

    number = calculate(sh, index)
    if number is not None and number < 0:
        number += _next_index(elements(sh.variable(name)))
    return unknown("an index", NAME) if number is None else str(number)


def _next_index(array: dict[str, str]) -> int:
    return max([int(key) + 1 for key in array if key.isdigit()], default=0)


def store(sh: Shell, name: str, value: str | Items, index: str | None = None, append: bool = False) -> None:
    name = referent(sh, name)
    if "[" in name and name[-1] == "]":
        name, _, index = name[:-1].partition("[")
    attributes = sh.get(ATTRIBUTE + name, "")
    if "r" in attributes:
        return
    was_array = any(isinstance(choice, tuple) for choice in sh.state.names.get(name, ()))
    if isinstance(value, str) and index is None and not was_array:
        before = sh.variable(name) if append else None
        value = _typed(sh, attributes, before or "", value)
        sh.trace.spend("TEXT", len(value) // 64)
        sh.put(name, value)
    else:
        array = elements(sh.variable(name)) if append or isinstance(value, str) else {}
        if isinstance(value, str):
            key = subscript(sh, name, index or "0")
            array[key] = _typed(sh, attributes, array.get(key, "") if append else "", value)
        else:
            _extend(sh, name, array, value)
        sh.trace.spend("TEXT", 8 * len(array))
        sh.put(name, tuple(sorted(array.items(), key=lambda pair: int(pair[0][:19]) if pair[0].isdecimal() else 0)))
    if sh.option("allexport"):
        sh.put(EXPORT + name, True)


def _typed(sh: Shell, attributes: str, before: str, value: str) -> str:
    """A value added to what was there, as a variable with these attributes keeps it."""
    if "i" in attributes:
        from safeshell.evaluate.words.arithmetic import number_text  # lazy

        return number_text(sh, f"{before or 0}+({value or 0})")
    value = before + value
    if "l" in attributes:
        return value.lower()
    return value.upper() if "u" in attributes else value


def _extend(sh: Shell, name: str, array: dict[str, str], items: Items) -> None:
    if "A" in sh.get(ATTRIBUTE + name, "") and items and items[0][0] is None:  # Keys and values take turns.
        items = [(key, value) for (_, key), (_, value) in zip(items[::2], [*items[1::2], (None, "")], strict=False)]
    sh.trace.spend("WORDS", 2 * len(items))
    position = _next_index(array)
    for index, value in items:
        key = str(position) if index is None else subscript(sh, name, index)
        array[key] = value
        position = (int(key[:19]) if key.isdecimal() else position) + 1


def _items(sh: Shell, node: Array) -> Items:
    found: Items = []
    for word in node.items:
        bare = "".join([part.text if isinstance(part, Literal) and not part.quoted else "?" for part in word.parts])
        if bare[:1] == "[" and "]=" in bare:
            index, _, value = text_of(sh, word)[1:].partition("]=")
            found.append((index, value))
        else:
            found += unindexed(present(fields(sh, [word])))
    return found


def unindexed(values: list[str]) -> Items:
    return [(None, value) for value in values]


def assign(sh: Shell, node: Assignment) -> None:
    first = node.value.parts[0] if node.value.parts else None
    value = _items(sh, first) if isinstance(first, Array) else text_of(sh, node.value, assigned=True)
    if isinstance(value, str):
        sh.echo([value])
    store(sh, node.name, value, text_of(sh, node.index) if node.index else None, node.append)


def declaration_words(sh: Shell, words: list[Word]) -> list[str]:
    """The words of `export` and its kin, where those that look like assignments are expanded as such."""
    found: list[str] = []
    for word in words:
        first, last = word.parts[0], word.parts[-1]
        if isinstance(last, Array):
            found.append(array := ArrayWord("".join([p.text for p in word.parts if isinstance(p, Literal)])))
            array.items = _items(sh, last)
        elif isinstance(first, Literal) and not first.quoted and "=" in first.text:
            found += ["".join([text for text, _ in chunks(sh, parts)]) for parts in variants(sh, word)]
        else:
            found += fields(sh, [word])
    return found
