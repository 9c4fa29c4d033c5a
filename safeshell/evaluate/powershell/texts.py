"""Operators and methods on text. One that reaches into a secret is worked out as `world.hidden` says."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, actual, fill, is_known
from safeshell.base.wording import joined, made_from
from safeshell.evaluate.powershell.comparisons import real
from safeshell.evaluate.powershell.session import LOCAL
from safeshell.evaluate.powershell.values import (
    EITHER,
    Block,
    Loose,
    chained,
    check_value_size,
    integer_of,
    items_of,
    like,
    text_of,
    vague,
)
from safeshell.evaluate.process import PARSING_COST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from re import Match, Pattern

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value, Values

BETWEEN = "\n\0\n"  # between the parts of a result, while that has to be one text
TESTING_METHODS = ("startswith", "endswith", "contains", "equals")
REFERENCE = r"\$(\d+|\{\w+\}|[$&_`'+])"  # in the replacement of -replace
PLACEHOLDER = r"\{\{|\}\}|\{(\d{1,4})([,:][^{}]*)?\}"  # of -f


def transformed(ps: Session, text: str, tool: Callable[[str], str | None]) -> str:
    text = made_from(text, actual(text))
    ps.trace.spend("TEXT", len(text))
    result = ps.trace.journal.through(tool, text) if ps.trace.journal.is_exact(text) else None
    return vague("a changed text", text) if result is None else made_from(text, result)


def _parts(ps: Session, text: str, cut: Callable[[str], Sequence[str] | None]) -> Values:
    def tool(whole: str) -> str | None:
        parts = cut(whole)
        return None if parts is None else BETWEEN.join(parts)

    result = transformed(ps, text, tool)
    return tuple([made_from(text, one) for one in result.split(BETWEEN)])


def regex(pattern: str, text: str, any_case: bool) -> Pattern[str] | None:
    """None if Python would read it otherwise than .NET, or could take very long over the text."""
    from safeshell.base.regex import compile_posix  # lazy

    pattern = actual(pattern)
    if not is_known(pattern) or any(sign in pattern for sign in ("[:", "-[", "\\<", "\\>", "\\Z")):
        return None
    # A named group gets Python's spelling. Look-behinds start alike, so a NUL stands for their start meanwhile.
    for opening, spare in (("(?<=", "\0="), ("(?<!", "\0!"), ("(?<", "(?P<"), ("\0", "(?<")):
        pattern = pattern.replace(opening, spare)
    return compile_posix(pattern, True, any_case, text.replace("\n", " "))


def escaped(text: str) -> str:
    """The pattern that matches just this text."""
    return "".join(["\\" + char if char in "\\*+?|{[()^$.# " else char for char in text])


def match(ps: Session, text: str, pattern: str, any_case: bool) -> Truth:
    """Also sets `$Matches`."""
    whole = real(ps, text)
    compiled = None if whole is None else regex(pattern, whole, any_case)
    if whole is None or compiled is None:
        ps.define(LOCAL, "matches", vague("$Matches", text))
        return None
    if not compiled.search(whole):
        return False

    def group(number: int) -> str:
        return transformed(ps, text, lambda one: (hit[number] or "") if (hit := compiled.search(one)) else None)

    numbers = {str(number): number for number in range(compiled.groups + 1)} | dict(compiled.groupindex)
    ps.define(LOCAL, "matches", ps.new_table({name: group(number) for name, number in numbers.items()}))
    return True


def text_operator(ps: Session, left: Value, name: str, right: Value, any_case: bool) -> Value:
    operands = ps.enumerated(right)
    if name == "f":
        return formatted(text_of(left), operands)
    items = ps.enumerated(left) if left is not None else ("",)
    pattern = text_of(operands[0]) if operands else ""
    if name == "split":
        return chained([like(items, _split(ps, text_of(item), operands, any_case)) for item in items])
    new = operands[1] if len(operands) > 1 else ""
    results = like(items, [replaced(ps, text_of(item), pattern, new, any_case) for item in items])
    return results if isinstance(left, tuple) or len(results) != 1 else results[0]


def _split(ps: Session, text: str, operands: Values, any_case: bool) -> Values:
    limit = integer_of(operands[1]) if len(operands) > 1 else 0

    def cut(whole: str) -> list[str] | None:
        compiled = regex(text_of(operands[0]), whole, any_case) if operands else None
        if compiled is None or limit is None or limit < 0 or len(operands) > 2 or isinstance(operands[0], Block):
            return None
        return [whole] if limit == 1 else [one for one in compiled.split(whole, max(limit - 1, 0)) if one is not None]

    return _parts(ps, text, cut)


def replaced(ps: Session, text: str, pattern: str, new: Value, any_case: bool) -> str:
    if isinstance(new, Block):
        from safeshell.evaluate.powershell.blocks import apply  # lazy

        return vague("a changed text", text + text_of(apply(ps, new, vague("a match", text))))
    template = actual(text_of(new))

    def tool(whole: str) -> str | None:
        compiled = regex(pattern, whole, any_case)
        return compiled and compiled.sub(lambda hit: _replacement(ps, template, hit), whole)

    return transformed(ps, text, tool)


def _replacement(ps: Session, template: str, hit: Match[str]) -> str:
    import re  # lazy

    def referred(reference: Match[str]) -> str:
        text = _referred(hit, reference[1].strip("{}"))
        ps.trace.spend("TEXT", PARSING_COST + len(text or ""))
        return reference[0] if text is None else text

    ps.trace.spend("TEXT", PARSING_COST + len(template))
    return re.sub(REFERENCE, referred, template)


def _referred(hit: Match[str], name: str) -> str | None:
    """What `$name` stands for in a replacement, or None if it is only text."""
    match name:
        case "$":
            return "$"
        case "&":
            return hit[0]
        case "_":
            return hit.string
        case "`":
            return hit.string[: hit.start()]
        case "'":
            return hit.string[hit.end() :]
    numbered = {str(number): group for number, group in enumerate([hit[0], *hit.groups("")])}
    return (numbered | hit.groupdict("")).get(name)


def formatted(template: str, values: Values) -> str:
    import re  # lazy

    def filled(found: Match[str]) -> str:
        if not found[1]:
            return found[0][0]
        index = int(found[1])
        if isinstance(values, Loose) or index >= len(values):
            return vague("a formatted value", text_of(values))
        text = text_of(values[index])
        if found[2] and (isinstance(values[index], str) or found[2].startswith(",")):
            return vague("a formatted value", text)
        return vague("a formatted value", text, NAME) if found[2] else text

    texts = [text_of(value) for value in values]
    check_value_size(template.count("{") * max(map(len, texts), default=0))
    return made_from(joined([template, *texts]), re.sub(PLACEHOLDER, filled, template))


def text_method(ps: Session, text: str, name: str, arguments: Values) -> Value:
    """None for a method that strings don't have, or that we don't model."""
    texts = [actual(text_of(argument)) for argument in arguments]
    if name in TESTING_METHODS or name in ("indexof", "lastindexof"):
        return _search(real(ps, text), name, texts)
    if not is_known("".join(texts[:1])) and name != "replace":
        return None
    letters = "".join([text_of(letter) for argument in arguments for letter in items_of(argument)]) or None
    match name:
        case "tostring" | "clone" | "normalize":
            return text
        case "trim":
            return made_from(text, text.strip(letters))
        case "trimstart":
            return made_from(text, text.lstrip(letters))
        case "trimend":
            return made_from(text, text.rstrip(letters))
        case "tolower" | "tolowerinvariant":
            return made_from(text, text.lower())
        case "toupper" | "toupperinvariant":
            return made_from(text, text.upper())
        case "replace" if len(texts) == 2 and texts[0] and is_known(texts[0]):
            old, new = texts
            ps.trace.spend("TEXT", text.count(old) * len(new))
            is_vague = not ps.trace.journal.is_exact(text)
            return text.replace(old, new) if is_vague else transformed(ps, text, lambda whole: whole.replace(old, new))
        case "substring":
            return _substring(ps, text, [integer_of(argument) for argument in arguments])
        case "split":
            return _parts(ps, text, lambda whole: _cut(ps, whole, arguments))
        case "tochararray":
            return _parts(ps, text, list)
    return None


def _search(text: str | None, name: str, texts: list[str]) -> Value:
    if text is None or not texts or not is_known(texts[0]) or len(texts) > 1:
        return EITHER if name in TESTING_METHODS else SOME_NUMBER
    wanted = texts[0]
    answers: dict[str, Value] = {
        "startswith": text.startswith(wanted),
        "endswith": text.endswith(wanted),
        "contains": wanted in text,
        "equals": text == wanted,
        "indexof": text.find(wanted),
        "lastindexof": text.rfind(wanted),
    }
    return answers[name]


def _substring(ps: Session, text: str, numbers: list[int | None]) -> Value:
    known = [number for number in numbers if number is not None and number >= 0]
    if not known or len(known) < len(numbers):
        return None
    start, *length = known
    if text and not fill(text, "", NAME):  # A part of a GUID is still only a name.
        return text
    return transformed(ps, text, lambda whole: whole[start : start + length[0]] if length else whole[start:])


def _cut(ps: Session, text: str, arguments: Values) -> list[str] | None:
    """.NET Framework takes a separator for a set of characters, and later versions for one text."""
    separator = text_of(arguments[0]) if arguments else " "
    limit = integer_of(arguments[1]) if len(arguments) > 1 else 0
    is_a_set = bool(arguments) and isinstance(arguments[0], tuple)
    if not separator or limit is None or len(arguments) > 2 or is_a_set or (len(separator) > 1 and ps.is_legacy):
        return None
    return text.split(separator, limit - 1)
