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
TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]|\\.|.", re.DOTALL)
MAX_REPEATS = 4
MAX_LINE = 300  # characters of a line that a pattern with several repeats may be tried on


def compile_posix(pattern: str, extended: bool, any_case: bool = False, text: str = "") -> re.Pattern[str] | None:
    """None if we can't match as the tool would, or if matching the lines of `text` could take very long."""
    tokens = []
    for token in TOKEN.findall(pattern[:2000]):
        if token[0] == "[" and len(token) > 1:
            token = token if extended else token.replace("\\", "\\\\")
            for name, members in CLASSES.items():
                token = token.replace(name, members)
        elif token in (r"\<", r"\>"):
            token = r"\b"
        elif not extended and token[-1] in "(){}|+?":  # In a basic expression, the backslash works the other way round.
            token = token[1:] or "\\" + token
        tokens.append(token)
    repeated = [before for before, token in zip(tokens, tokens[1:], strict=False) if token in ("*", "+", "{")]
    longest = max(map(len, text.splitlines()), default=0)
    choices = tokens.count("?") + tokens.count("(") * ("|" in tokens)
    tries = longest ** len(repeated) * 2**choices
    if len(pattern) > 2000 or ")" in repeated or len(repeated) > MAX_REPEATS or choices > 12 or tries > MAX_LINE**3:
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile("".join(tokens), re.IGNORECASE if any_case else 0)
        except (re.error, OverflowError):
            return None


def search(pattern: str, text: str, extended: bool = True, any_case: bool = False) -> bool | None:
    """Whether the pattern is found, or None if we can't tell."""
    compiled = compile_posix(pattern, extended, any_case, text) if pattern and is_known(pattern + text) else None
    return compiled and bool(compiled.search(text))


def substitute(pattern: str, new: str, text: str, flags: str, extended: bool = True) -> tuple[str, int] | None:
    """As sed's `s`: the new text and how many matches there were, or None if we can't tell."""
    compiled = compile_posix(pattern, extended, "i" in flags.lower(), text) if pattern else None
    parts = re.findall(r"\\.|&|[^\\&]+", new, re.DOTALL)
    if not compiled or any(map(str.isdecimal, flags)) or len(text) * len(new) > SIZE:
        return None
    groups = {"&": 0} | {f"\\{number}": number for number in range(compiled.groups + 1)}
    if any(part[0] == "\\" and part[1].isalnum() and part[1] not in "nt" and part not in groups for part in parts):
        return None
    plain = {part: {"\\n": "\n", "\\t": "\t"}.get(part, part.removeprefix("\\")) for part in parts}

    def replacement(match: re.Match[str]) -> str:
        return "".join([(match[groups[part]] or "") if part in groups else plain[part] for part in parts])

    return compiled.subn(replacement, text, count=0 if "g" in flags else 1)
