"""POSIX regular expressions, as grep, sed and awk take them."""

from __future__ import annotations

import re
import warnings

from safeshell.base.holes import is_known
from safeshell.base.limits import SIZE

CLASSES = {
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:alnum:]": "a-zA-Z0-9",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:space:]": r"\s",
    "[:blank:]": r" \t",
    "[:xdigit:]": "0-9a-fA-F",
}
TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|\\.|.", re.DOTALL)  # a bracket, an escape or a character
REPLACEMENT_PART = re.compile(r"\\.|&|[^\\&]+", re.DOTALL)
REPLACEMENT_ESCAPES = {"\\n": "\n", "\\t": "\t"}
# Python's matcher backtracks, so a pattern is tried only within these bounds.
MAX_LENGTH = 2000
MAX_REPEATS = 4
MAX_CHOICES = 12
MAX_TRIES = 300**3  # as for three repeats on a line of 300 characters


def compile_posix(pattern: str, extended: bool, any_case: bool = False, text: str = "") -> re.Pattern[str] | None:
    """None if we can't match as the tool would, or if matching the lines of `text` could take very long."""
    if len(pattern) > MAX_LENGTH:
        return None
    tokens = [_translated(token, extended) for token in TOKEN.findall(pattern)]
    if _may_be_slow(tokens, text):
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile("".join(tokens), re.IGNORECASE if any_case else 0)
        except (re.error, OverflowError):
            return None


def _translated(token: str, extended: bool) -> str:
    """The token as Python spells it."""
    if token[0] == "[" and len(token) > 1:
        bracket = token if extended else token.replace("\\", "\\\\")
        for name, members in CLASSES.items():
            bracket = bracket.replace(name, members)
        return bracket
    if token in (r"\<", r"\>"):
        return r"\b"
    if not extended and token[-1] in "(){}|+?":  # In a basic expression, the backslash works the other way round.
        return token[1:] or "\\" + token
    return token


def _may_be_slow(tokens: list[str], text: str) -> bool:
    """Each repeat may be tried at every length, each choice both ways, and a repeated group in far more ways yet."""
    repeated = [before for before, token in zip(tokens, tokens[1:], strict=False) if token in ("*", "+", "{")]
    choices = tokens.count("?") + (tokens.count("(") if "|" in tokens else 0)
    if ")" in repeated or len(repeated) > MAX_REPEATS or choices > MAX_CHOICES:
        return True
    longest_line = max(map(len, text.splitlines()), default=0)
    tries: int = longest_line ** len(repeated) * 2**choices
    return tries > MAX_TRIES


def search(pattern: str, text: str, extended: bool = True, any_case: bool = False) -> bool | None:
    """Whether the pattern is found, or None if we can't tell."""
    if not pattern or not is_known(pattern + text):
        return None
    compiled = compile_posix(pattern, extended, any_case, text)
    return bool(compiled.search(text)) if compiled else None


def substitute(pattern: str, new: str, text: str, flags: str, extended: bool = True) -> tuple[str, int] | None:
    """As sed's `s`: the new text and how many matches there were, or None if we can't tell."""
    picks_a_match = any(map(str.isdecimal, flags))
    if not pattern or picks_a_match or len(text) * len(new) > SIZE:
        return None
    compiled = compile_posix(pattern, extended, "i" in flags.lower(), text)
    parts = _replacement_parts(new, compiled.groups) if compiled else None
    if compiled is None or parts is None:
        return None

    def replacement(match: re.Match[str]) -> str:
        return "".join([part if isinstance(part, str) else match[part] or "" for part in parts])

    return compiled.subn(replacement, text, count=0 if "g" in flags else 1)


def _replacement_parts(new: str, groups: int) -> list[str | int] | None:
    """Its plain texts and the numbers of its groups, or None if it has an escape that we don't model, such as `\\U`."""
    references = {"&": 0} | {f"\\{number}": number for number in range(groups + 1)}
    parts: list[str | int] = []
    for part in REPLACEMENT_PART.findall(new):
        if part in references:
            parts.append(references[part])
        elif part in REPLACEMENT_ESCAPES:
            parts.append(REPLACEMENT_ESCAPES[part])
        elif part[0] == "\\" and part[1].isalnum():
            return None
        else:
            parts.append(part.removeprefix("\\"))
    return parts
