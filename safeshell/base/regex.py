"""POSIX regular expressions, as grep, sed and awk take them."""

from __future__ import annotations

import re
import warnings
from math import comb

from safeshell.base.holes import fill, is_known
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
OTHER_CLASS = re.compile(r"\[([:=.]).+\1\]")  # in a bracket, once those of CLASSES are written out
LINE_START = r"(?<![^\n])"
REPLACEMENT_PART = re.compile(r"\\.|&|[^\\&]+", re.DOTALL)
WORD_EDGES = {r"\<": r"(?:\b(?=\w))", r"\>": r"(?:\b(?<=\w))"}
REPLACEMENT_ESCAPES = {"\\n": "\n", "\\t": "\t"}
# Python's matcher backtracks, so a pattern is tried only within these bounds.
MAX_LENGTH = 2000
MAX_REPEATS = 4
MAX_CHOICES = 12
MAX_TRIES = 50_000_000  # at worst, over all the lines
LONGEST_CHECKED = 300  # characters of a line in which a longer match than Python's is looked for
REPEATS = ("*", "+", "{")
SED_ESCAPES = "wWsSbBnt123456789"  # the letters and digits that mean to sed after a backslash what they do to Python


def compile_posix(pattern: str, extended: bool, any_case: bool = False, text: str = "") -> re.Pattern[str] | None:
    """None if we can't match as the tool would, or if matching the lines of `text` could take very long."""
    if worst_case(pattern, extended, text) > MAX_TRIES:
        return None
    tokens = _tokens(pattern, extended)
    if any(token[0] == "[" and OTHER_CLASS.search(token, 1) for token in tokens):
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile("".join(tokens), re.IGNORECASE if any_case else 0)
        except (re.error, OverflowError):
            return None


def _tokens(pattern: str, extended: bool) -> list[str]:
    tokens = [_translated(token, extended) for token in TOKEN.findall(pattern)]
    if tokens[:2] == [".", "*"] and "|" not in tokens:  # What doesn't match from a line's start won't from further on.
        return [LINE_START, *tokens]
    return tokens


def _translated(token: str, extended: bool) -> str:
    """The token as Python spells it."""
    if token[0] == "[" and len(token) > 1:
        bracket = token if extended else token.replace("\\", "\\\\")
        for name, members in CLASSES.items():
            bracket = bracket.replace(name, members)
        return bracket
    if token in WORD_EDGES:
        return WORD_EDGES[token]
    if not extended and token[-1] in "(){}|+?":  # In a basic expression, the backslash works the other way round.
        return token[1:] or "\\" + token
    return token


def worst_case(pattern: str, extended: bool, text: str) -> int:
    """How many ways to match may be tried on the lines of a text.

    A match may start at any place, each repeat may end at any later one, and each choice goes both ways.
    A repeated group has far more ways yet.
    """
    if len(pattern) > MAX_LENGTH:
        return MAX_TRIES + 1
    tokens = _tokens(pattern, extended)
    repeated = [before for before, token in zip(tokens, tokens[1:], strict=False) if token in REPEATS]
    choices = tokens.count("?") + (tokens.count("(") + 1 if "|" in tokens else 0)
    if ")" in repeated or len(repeated) > MAX_REPEATS or choices > MAX_CHOICES:
        return MAX_TRIES + 1
    places = len(repeated)
    if tokens[:1] not in (["^"], [LINE_START]) or "|" in tokens:
        places += 1
    if repeated and tokens[-1] == "*":  # Nothing after it can fail, so its first try stands.
        places -= 1
    return sum([comb(len(line) + places, places) for line in text.split("\n")]) << choices


def _compile_for_sed(pattern: str, extended: bool, any_case: bool, text: str) -> re.Pattern[str] | None:
    """Refuses too what Python would read in a way of its own, and what depends on the locale."""
    tokens = TOKEN.findall(pattern)
    is_ascii = fill(text, "").isascii()
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if _is_foreign(_translated(before or "(", extended or not before), _translated(token, extended)):
            return None
        is_last = not after or _translated(after, extended) in (")", "|")
        counts_characters = token[0] in ".[" and after != "*"
        knows_letters = any_case or "[:" in token or token.lower() in (r"\w", r"\b", r"\s", r"\<", r"\>")
        if (token == "$" and not is_last) or (not is_ascii and (counts_characters or knows_letters)):
            return None
    plain = [token.replace("\\t", "\t").replace("\\n", "\n") if token[0] == "[" else token for token in tokens]
    if extended:  # In brackets, sed takes any other backslash as itself.
        plain = [token.replace("\\", "\\\\") if token[0] == "[" else token for token in plain]
    return compile_posix("".join(plain), extended, any_case, text)


def _is_foreign(before: str, token: str) -> bool:
    """Whether Python gives a token another meaning than sed, as with `\\d`, `*?` and `(?`."""
    if token[0] == "\\":
        letter = token[1:]
        return letter in ("`", "'") or (letter.isalnum() and letter not in SED_ESCAPES)
    if token[0] == "[":  # Even there, sed reads escapes such as `\d065`.
        return any(letter not in "nt" for letter in re.findall(r"\\([a-z])", token))
    if token == "^":
        return before not in ("(", "|")
    return token in ("?", "+") and before in ("*", "+", "?", "}", "(")


def search(pattern: str, text: str, extended: bool = True, any_case: bool = False) -> bool | None:
    """Whether sed finds the pattern, or None if we can't tell."""
    if not pattern or not is_known(pattern + text):
        return None
    compiled = _compile_for_sed(pattern, extended, any_case, text)
    return bool(compiled.search(text)) if compiled else None


def substitute(
    pattern: str, new: str, text: str, flags: str, extended: bool = True, as_perl: bool = False
) -> tuple[str, int] | None:
    """As sed's `s`: the new text and how many matches there were, or None if we can't tell.

    sed and awk take no empty match right after another match. Perl and the languages that follow it do: `as_perl`.
    """
    if not pattern or flags.strip("gpeiI") or len(text) * len(new) > SIZE:
        return None
    compiled = _compile_for_sed(pattern, extended, "i" in flags.lower(), text)
    parts = _replacement_parts(new, compiled.groups) if compiled else None
    if compiled is None or parts is None:
        return None
    kept: list[str] = []
    end = count = 0
    for match in compiled.finditer(text):
        if count and match.end() == end and not as_perl:
            continue
        if not match[0] and "g" in flags and not text.isascii():  # sed may go on from the middle of a character.
            return None
        if "|" in compiled.pattern and _may_be_longer(compiled, match):
            return None
        kept.append(text[end : match.start()])
        kept += [part if isinstance(part, str) else match[part] or "" for part in parts]
        end = match.end()
        count += 1
        if "g" not in flags:
            break
    return "".join(kept) + text[end:], count


def _may_be_longer(compiled: re.Pattern[str], match: re.Match[str]) -> bool:
    """Of the alternatives that match, Python takes the first and sed the longest."""
    text = match.string
    ends = range(match.end() + 1, len(text) + 1)
    return len(ends) > LONGEST_CHECKED or any(compiled.fullmatch(text, match.start(), end) for end in ends)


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
