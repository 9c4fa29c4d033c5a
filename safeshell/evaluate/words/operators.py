"""The parameter operators that change a value: trimming, replacing, slicing and case; and zsh's flags and modifiers."""

from __future__ import annotations

from safeshell.base.holes import DECODED, NAME, SECRET, actual, is_known, labels, quote, taints, unknown
from safeshell.base.paths import basename, normal
from safeshell.base.patterns import literal, matcher, prefix_lengths
from safeshell.evaluate.words.arithmetic import calculate
from safeshell.evaluate.words.expand import QUOTED, chunks, expand_again, pattern_from, text_of
from safeshell.syntax.escapes import decode_escapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Parameter, Word

GLIMPSE = 10  # characters of a secret that may be shown to tell which one it is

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
    operator = node.operator
    if operator == ":" and node.operands and text_of(sh, node.operands[0]) in ("h", "t", "r", "e", "A", "h:h", "A:h"):
        operator = "zsh:"  # Bash would read an offset of 0, which nobody means.
    if operator == ":":
        values = _slice(sh, node, name, values, many)
    elif operator == "zsh:":
        for modifier in text_of(sh, node.operands[0]).split(":"):
            values = [SIMPLE[modifier](v) if modifier in SIMPLE else normal(v, sh.cwd) for v in values]
    elif operator[:1] in ("#", "%", "/"):
        pattern = actual(pattern_from(chunks(sh, node.operands[0].parts))) if node.operands else ""
        new = _replacement(sh, node.operands[1]) if len(node.operands) > 1 else [""]
        if literal(pattern) is None:
            size = sum(map(len, new)) + len(new)
            sh.trace.spend("TEXT", sum([len(value) * (len(value) // 8 + size) for value in values]))
        values = [_edit(sh, actual(value), operator, pattern, new) for value in values]
    elif operator[:1] in ("^", ",") and node.operands and node.operands[0].parts:
        fits, change = matcher(pattern_from(chunks(sh, node.operands[0].parts))), SIMPLE[operator[0] * 2]
        sh.trace.spend("TEXT", 40 * sum(map(len, values)))
        values = [_recase(value, change, fits, len(value) if operator[1:] else 1) for value in values]
    elif operator in SIMPLE:
        values = [SIMPLE[operator](value) for value in values]
    elif operator in ("bad", "@P") or operator[1:] in ("A", "a", "K", "k"):
        text = "".join([*values, *[text_of(sh, operand) for operand in node.operands]])
        text = expand_again(sh, text) if operator == "@P" else text
        values = [taints(text) or unknown(f"${{{node.name}…}}", DECODED)]
    return _flags(node.flags, [expand_again(sh, value) for value in values] if node.flags == "e" else values)


def _recase(text: str, change: Callable[[str], str], fits: Callable[[str], bool], count: int) -> str:
    return "".join([change(char) if fits(char) else char for char in text[:count]]) + text[count:]


def _replacement(sh: Shell, word: Word) -> list[str]:
    """The new text, cut at each unquoted `&`, where bash puts what was matched."""
    marked = [text if mode == QUOTED else text.replace("&", "\0") for text, mode in chunks(sh, word.parts)]
    return "".join(marked).replace("\\\0", "&").split("\0")


def _flags(flags: str, values: list[str]) -> list[str]:
    if "s" in flags and len(rest := flags.partition("s")[2]) > 2:
        return [piece for value in values for piece in value.split(rest[1:].partition(rest[0])[0] or None) if piece]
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
    start, length = numbers[0], numbers[1] if len(numbers) > 1 else len(text) + len(values) + 1
    if start is None or length is None or not (many or is_known(text)):
        is_glimpse = len(numbers) > 1 and 0 < (length or 0) <= GLIMPSE
        if labels(text, SECRET) and (is_glimpse or 0 < -(start or 0) <= GLIMPSE):
            return [unknown("part of a secret", NAME)]
        return [taints(text) or unknown(f"part of ${name}")]
    array = sh.variable(name) if many and name.isidentifier() else None
    if isinstance(array, tuple) and array and all(key.isdecimal() and len(key) < 20 for key, _ in array):
        # The offset is an index.
        start += int(array[-1][0]) + 1 if start < 0 else 0
        return [value for key, value in array if int(key) >= start >= 0][:length]
    many = many and not isinstance(array, str)
    items = values if many else list(text)
    if name in ("@", "*"):
        items = [sh.variable("0"), *values]
    start += len(items) if start < 0 else 0
    items = items[start : start + length if length >= 0 else length] if start >= 0 else []
    return items if many else ["".join(items)]


def _edit(sh: Shell, text: str, operator: str, pattern: str, new: list[str]) -> str:
    exact = literal(pattern)
    if not is_known(pattern) or not (is_known(text) or exact is not None or "/" in text or "=" in text):
        return taints(text) or unknown("an edited value")
    if operator in ("#", "##", "/#"):
        end = (min if operator == "#" else max)(prefix_lengths(pattern, text), default=None)
        return text if end is None else text[:end].join(new) + text[end:]
    if operator in ("%", "%%", "/%"):
        fits = matcher(pattern)
        starts = range(len(text), -1, -1) if operator == "%" else range(len(text) + 1)
        return next((text[:start] + text[start:].join(new) for start in starts if fits(text[start:])), text)
    if exact is not None:
        sh.trace.spend("TEXT", text.count(exact) * (sum(map(len, new)) + len(exact) * len(new)))
        return text.replace(exact, exact.join(new), -1 if operator == "//" else 1) if exact else text
    kept, start = list[str](), 0
    while start < len(text) or not kept:
        end = max(prefix_lengths(pattern, text, start), default=None)
        if end is not None:
            kept.append(text[start:end].join(new))
            if operator == "/":
                return "".join(kept) + text[end:]
        if end is None or end == start:
            end = start + 1
            kept.append(text[start:end])
        start = end
    return "".join(kept)
