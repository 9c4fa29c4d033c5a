"""Assignments to variables, and the elements of arrays."""

from __future__ import annotations

from safeshell.base import wording
from safeshell.base.holes import NAME, is_known, taints, unknown
from safeshell.evaluate.launch import present
from safeshell.evaluate.process import COPIED_PER_UNIT
from safeshell.evaluate.shell import ATTRIBUTES
from safeshell.evaluate.state import EXPORTED, VARIABLE, blur_text
from safeshell.evaluate.words import fields, text_of
from safeshell.syntax.nodes import Array, Literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Value
    from safeshell.syntax.nodes import Assignment, Word

    Items = list[tuple[str | None, str]]  # the values for an array, each with its index if it names one

INDEX_DIGITS = 19  # as many as 64 bits hold
SORTING_COST = 8  # of an element in the TEXT budget, as each assignment to an array sorts it again
WORDS_PER_ITEM = 2  # its index and its value


class ArrayWord(str):
    """The `name=` of `declare name=(…)`, which carries the items past the expansion of the command's words."""

    items: Items


def elements(value: Value) -> dict[str, str]:
    """A variable's value as an array."""
    if isinstance(value, str):
        return {"0": value}
    return dict(value or ())


def referent(sh: Shell, name: str) -> str:
    """The variable that a name stands for: another one after `declare -n`."""
    return str(sh.get(VARIABLE[name]) or name) if "n" in sh.get(ATTRIBUTES[name]) else name


def subscript(sh: Shell, name: str, index: str) -> str:
    """The key that an index stands for: itself in an associative array, and else the number that it works out to."""
    if "A" in sh.get(ATTRIBUTES[name]):
        return index
    from safeshell.evaluate.words.arithmetic import calculate  # lazy

    number = calculate(sh, index)
    if number is not None and number < 0:
        number += _next_index(elements(sh.variable(name)))
    return unknown("an index", NAME) if number is None else str(number)


def elements_at(sh: Shell, name: str, index: str | None) -> list[str]:
    """The values of `${name[index]}`. An unknown index may stand for any element."""
    name = referent(sh, name)
    array = elements(sh.variable(name))
    if index in ("@", "*"):
        return list(array.values())
    key = subscript(sh, name, index) if index else "0"
    if key in array:
        return [array[key]]
    if array and not is_known(key):
        choices = tuple(dict.fromkeys(array.values()))
        return [sh.reading.choose(choices, lambda texts: blur_text(f"${name}", texts))]
    text = "".join([*array, *array.values()])
    return [] if is_known(text) else [taints(text) or unknown(f"${name}")]


def _next_index(array: dict[str, str]) -> int:
    return max([_rank(key) + 1 for key in array if key.isdecimal()], default=0)


def store(sh: Shell, name: str, value: str | Items, index: str | None = None, append: bool = False) -> None:
    """Assigns to a variable, an element or a whole array, as its attributes allow."""
    name = referent(sh, name)
    if "[" in name and name[-1] == "]":
        name, _, index = name[:-1].partition("[")
    attributes = sh.get(ATTRIBUTES[name])
    if "r" in attributes:
        return
    was_array = any(isinstance(choice, tuple) for choice in sh.state.choices(VARIABLE[name]))
    if isinstance(value, str) and index is None and not was_array:
        before = sh.variable(name) if append else None
        value = _typed(sh, attributes, before if isinstance(before, str) else "", value)
        sh.trace.spend("TEXT", len(value) // COPIED_PER_UNIT)
        sh.put(VARIABLE[name], value)
    else:
        array = elements(sh.variable(name)) if append or isinstance(value, str) else {}
        if isinstance(value, str):
            key = subscript(sh, name, index or "0")
            array[key] = _typed(sh, attributes, array.get(key, "") if append else "", value)
        else:
            _extend(sh, name, array, value)
        sh.trace.spend("TEXT", SORTING_COST * len(array))
        sh.put(VARIABLE[name], tuple([(key, array[key]) for key in sorted(array, key=_rank)]))
    if sh.option("allexport"):
        sh.put(EXPORTED[name], True)


def _rank(key: str) -> int:
    """Where an element stands in its array. Those with other keys than numbers stay in the order given."""
    return int(key[:INDEX_DIGITS]) if key.isdecimal() else 0


def _typed(sh: Shell, attributes: str, before: str, value: str) -> str:
    """A value added to what was there, as a variable with these attributes keeps it."""
    if "i" in attributes:
        from safeshell.evaluate.words.arithmetic import number_text  # lazy

        return number_text(sh, f"{before or 0}+({value or 0})")
    value = before + value
    if "l" in attributes:
        return wording.made_from(value, value.lower())
    return wording.made_from(value, value.upper()) if "u" in attributes else value


def _extend(sh: Shell, name: str, array: dict[str, str], items: Items) -> None:
    if "A" in sh.get(ATTRIBUTES[name]) and items:
        first_index, _ = items[0]
        if first_index is None:  # Keys and values take turns.
            words = iter([word for _, word in items])
            items = [(key, next(words, "")) for key in words]
    sh.trace.spend("WORDS", WORDS_PER_ITEM * len(items))
    position = _next_index(array)
    for index, value in items:
        key = str(position) if index is None else subscript(sh, name, index)
        array[key] = value
        position = (_rank(key) if key.isdecimal() else position) + 1


def _items(sh: Shell, node: Array) -> Items:
    found: Items = []
    for word in node.items:
        bare = "".join([part.text if isinstance(part, Literal) and not part.quoted else "?" for part in word.parts])
        if bare[:1] == "[" and "]=" in bare:
            text = text_of(sh, word)
            index, _, value = text[1:].partition("]=")
            found.append((index, wording.part(text, len(text) - len(value))))
        else:
            found += unindexed(present(fields(sh, [word])))
    return found


def unindexed(values: list[str]) -> Items:
    return [(None, value) for value in values]


def assign(sh: Shell, node: Assignment) -> None:
    first = node.value.parts[0] if node.value.parts else None
    value = _items(sh, first) if isinstance(first, Array) else text_of(sh, node.value, assigned=True)
    if isinstance(value, str):
        sh.xtrace([value])
    store(sh, node.name, value, text_of(sh, node.index) if node.index else None, node.append)


def declaration_words(sh: Shell, words: list[Word]) -> list[str]:
    """The words of `export` and its kin, where those that look like assignments are expanded as such."""
    found: list[str] = []
    for word in words:
        first, last = word.parts[0], word.parts[-1]
        if isinstance(last, Array):
            array = ArrayWord("".join([part.text for part in word.parts if isinstance(part, Literal)]))
            array.items = _items(sh, last)
            found.append(array)
        elif isinstance(first, Literal) and not first.quoted and "=" in first.text:
            from safeshell.evaluate.words.expand import chunks, joined, variants  # lazy

            found += [joined(chunks(sh, parts)) for parts in variants(sh, word)]
        else:
            found += fields(sh, [word])
    return found
