"""The parameter operators that change a value: trimming, replacing, slicing and case; and zsh's flags and modifiers."""

from __future__ import annotations

from safeshell.base import wording
from safeshell.base.holes import DECODED, NAME, SECRET, actual, is_known, labels, quote, taints, unknown
from safeshell.base.paths import basename, normal
from safeshell.base.patterns import literal, matcher, prefix_lengths
from safeshell.evaluate.words import text_of
from safeshell.evaluate.words.arithmetic import calculate
from safeshell.evaluate.words.expand import chunks, expand_again, joined, pattern_from
from safeshell.evaluate.words.parameters import values_of
from safeshell.evaluate.words.variables import INDEX_DIGITS
from safeshell.syntax.escapes import decode_escapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Parameter, Word

GLIMPSE = 10  # characters of a secret that may be shown to tell which one it is
ZSH_MODIFIERS = ("h", "t", "r", "e", "A", "h:h", "A:h")  # Bash would read these as an offset of 0, which nobody means.
# In the TEXT budget.
MATCHING_COST = 40  # of matching a pattern against one character
SCANNED_PER_UNIT = 8  # characters, when a pattern is tried from each place in a text

SIMPLE: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(("^^", "@U", "U", "u"), str.upper),
    **dict.fromkeys((",,", "@L", "L", "l"), str.lower),
    **dict.fromkeys(("^", "@u"), lambda text: text[:1].upper() + text[1:]),
    **dict.fromkeys(("@Q", "q"), quote),
    ",": lambda text: text[:1].lower() + text[1:],
    "@E": lambda text: decode_escapes(text, "ansi"),
    "h": lambda text: text.rstrip("/").rpartition("/")[0] or ("/" if text[:1] == "/" else "."),
    "t": basename,
    "r": lambda text: text.rpartition(".")[0] if "." in basename(text) else text,
    "e": lambda text: basename(text).rpartition(".")[2] if "." in basename(text) else "",
}


def transform(sh: Shell, node: Parameter, name: str, values: list[str], many: bool) -> list[str]:
    """The values after the node's operator and flags. `many` says that they are a list, and not one text."""
    operator = node.operator
    if operator == "zsh:" or (operator == ":" and node.operands and text_of(sh, node.operands[0]) in ZSH_MODIFIERS):
        for modifier in text_of(sh, node.operands[0]).split(":"):
            values = [SIMPLE[modifier](value) if modifier in SIMPLE else normal(value, sh.cwd) for value in values]
    elif operator == ":":
        values = _slice(sh, node, name, values, many)
    elif operator[:1] in ("#", "%", "/"):
        values = _edit_each(sh, node, values)
    elif operator[:1] in ("^", ",") and node.operands and node.operands[0].parts:
        values = _recase(sh, node, values)
    elif operator in SIMPLE:
        values = [SIMPLE[operator](value) for value in values]
    elif operator in ("bad", "@P") or operator[1:] in ("A", "a", "K", "k"):  # We can't work these out.
        text = "".join([*values, *[text_of(sh, operand) for operand in node.operands]])
        if operator == "@P":
            text = expand_again(sh, text)
        values = [taints(text) or unknown(f"${{{node.name}…}}", DECODED)]
    if node.flags == "e":
        values = [expand_again(sh, value) for value in values]
    return _flags(node.flags, values)


def _recase(sh: Shell, node: Parameter, values: list[str]) -> list[str]:
    """`${name^pattern}` and its kin: changes the first character, or doubled each one, if it fits the pattern."""
    fits = matcher(pattern_from(chunks(sh, node.operands[0].parts)))
    change = str.upper if node.operator[0] == "^" else str.lower
    sh.trace.spend("TEXT", MATCHING_COST * sum(map(len, values)))
    changed = []
    for value in values:
        count = len(value) if node.operator in ("^^", ",,") else 1
        changed.append("".join([change(char) if fits(char) else char for char in value[:count]]) + value[count:])
    return changed


def _edit_each(sh: Shell, node: Parameter, values: list[str]) -> list[str]:
    """Trims or replaces what a pattern matches."""
    pattern = actual(pattern_from(chunks(sh, node.operands[0].parts))) if node.operands else ""
    new = _replacement(sh, node.operands[1]) if len(node.operands) > 1 else [""]
    if literal(pattern) is None:  # From each place, the rest may be scanned and the new text put in.
        size = sum(map(len, new)) + len(new)
        sh.trace.spend("TEXT", sum([len(value) * (len(value) // SCANNED_PER_UNIT + size) for value in values]))
    source = wording.joined(new)

    def edit(text: str) -> str:
        return _edit(sh, text, node.operator, pattern, new)

    journal = sh.trace.journal
    edited = [
        journal.through(edit, text) if is_known(pattern) and journal.is_exact(text) else edit(text)
        for text in map(actual, values)
    ]
    return [wording.made_from(source, text or "") for text in edited]


def _replacement(sh: Shell, word: Word) -> list[str]:
    """The new text, cut at each unquoted `&`, where bash puts what was matched."""
    field = chunks(sh, word.parts)
    marked = [text if mode == "quoted" else text.replace("&", "\0") for text, mode in field]
    return [wording.made_from(joined(field), text) for text in "".join(marked).replace("\\\0", "&").split("\0")]


def _flags(flags: str, values: list[str]) -> list[str]:
    """zsh's flags that split, change case or quote."""
    _, _, argument = flags.partition("s")
    if len(argument) > 2:  # As in `s:,:`, where any character may stand for the colons.
        given, _, _ = argument[1:].partition(argument[0])
        return [piece for value in values for piece in value.split(given or None) if piece]
    for flag in flags:
        if flag in "f0=z":
            separator = {"f": "\n", "0": "\0"}.get(flag)
            values = [piece for value in values for piece in value.split(separator) if piece]
        elif flag in "ULq":
            values = [SIMPLE[flag](value) for value in values]
    return values


def _slice(sh: Shell, node: Parameter, name: str, values: list[str], many: bool) -> list[str]:
    numbers = [calculate(sh, text_of(sh, operand)) for operand in node.operands] or [0]
    text = actual("".join(values))
    has_length = len(numbers) > 1
    start = numbers[0]
    length = numbers[1] if has_length else len(text) + len(values) + 1  # more than there is
    if start is None or length is None or not (many or is_known(text)):
        is_short = has_length and 0 < (length or 0) <= GLIMPSE
        is_the_very_end = 0 < -(start or 0) <= GLIMPSE
        if labels(text, SECRET) and (is_short or is_the_very_end):
            return [unknown("part of a secret", NAME)]
        return [taints(text) or unknown(f"part of ${name}")]
    array = sh.variable(name) if many and name.isidentifier() else None
    if isinstance(array, tuple) and array and all(key.isdecimal() and len(key) <= INDEX_DIGITS for key, _ in array):
        if start < 0:  # The offset is an index, so it counts back from the highest.
            highest, _ = array[-1]
            start += int(highest) + 1
        return [value for key, value in array if int(key) >= start >= 0][:length]
    many = many and not isinstance(array, str)
    items = values if many else list(text)
    if name in ("@", "*"):
        items = [*values_of(sh, "0", None), *values]
    if start < 0:
        start += len(items)
    end = start + length if length >= 0 else length
    items = items[start:end] if start >= 0 else []
    return items if many else ["".join(items)]


def _edit(sh: Shell, text: str, operator: str, pattern: str, new: list[str]) -> str:
    exact = literal(pattern)
    if not is_known(pattern) or not (is_known(text) or exact is not None or "/" in text or "=" in text):
        return taints(text) or unknown("an edited value")
    if operator in ("#", "##", "/#"):
        lengths = prefix_lengths(pattern, text)
        end = min(lengths, default=None) if operator == "#" else max(lengths, default=None)
        return text if end is None else text[:end].join(new) + text[end:]
    if operator in ("%", "%%", "/%"):
        fits = matcher(pattern)
        starts = range(len(text), -1, -1) if operator == "%" else range(len(text) + 1)
        return next((text[:start] + text[start:].join(new) for start in starts if fits(text[start:])), text)
    if exact is not None:
        sh.trace.spend("TEXT", text.count(exact) * (sum(map(len, new)) + len(exact) * len(new)))
        return text.replace(exact, exact.join(new), -1 if operator == "//" else 1) if exact else text
    return _replace_matches(text, pattern, new, every=operator != "/")


def _replace_matches(text: str, pattern: str, new: list[str], every: bool) -> str:
    kept: list[str] = []
    start = 0
    while start < len(text) or not kept:
        end = max(prefix_lengths(pattern, text, start), default=None)
        if end is not None:
            kept.append(text[start:end].join(new))
            if not every:
                return "".join(kept) + text[end:]
        if end is None or end == start:
            end = start + 1
            kept.append(text[start:end])
        start = end
    return "".join(kept)
