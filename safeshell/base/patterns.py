"""Shell patterns, matched without backtracking. A backslash makes the next character literal."""

from __future__ import annotations

from safeshell.base.limits import LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Matcher = Callable[[str], bool]
    Token = str | Matcher | tuple[str, list[str]] | None  # a character, a set of them, a group, or `*`

CLASSES: dict[str, Matcher] = {
    "alpha": str.isalpha,
    "digit": str.isdigit,
    "alnum": str.isalnum,
    "upper": str.isupper,
    "lower": str.islower,
    "space": str.isspace,
    "print": str.isprintable,
    "blank": " \t".__contains__,
    "xdigit": "0123456789abcdefABCDEF".__contains__,
    "punct": "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~".__contains__,
}
WILDCARDS: dict[str, Token] = {"*": None, "?": lambda _char: True}
_ESCAPES = {ord(char): "\\" + char for char in "\\*?[]()|"}
GROUP_WORK = 200_000  # characters that the groups of one pattern may compare against one text


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def is_pattern(text: str) -> bool:
    """A quick test that may say yes to plain text, but never no to a pattern."""
    return "*" in text or "?" in text or "[" in text or "(" in text


def literal(pattern: str) -> str | None:
    """The one text that the pattern matches, if it has no wildcard."""
    if not is_pattern(pattern) and "\\" not in pattern:
        return pattern
    tokens = _tokens(pattern)
    chars = [token for token in tokens if isinstance(token, str)]
    return "".join(chars) if len(chars) == len(tokens) else None


def matches(pattern: str, text: str) -> bool:
    return matcher(pattern)(text)


def matcher(pattern: str) -> Matcher:
    """A test for whole texts, to be used on many."""
    if (exact := literal(pattern)) is not None:
        return exact.__eq__
    if pattern[0] == "*" and pattern[1:2] != "(" and (end := literal(pattern[1:])) is not None:
        return lambda text: text.endswith(end)
    if pattern[-1] == "*" and pattern[-2] != "\\" and (start := literal(pattern[:-1])) is not None:
        return lambda text: text.startswith(start)
    tokens = _tokens(pattern)
    needed = max("".join([token if isinstance(token, str) else "\0" for token in tokens]).split("\0"), key=len)
    return lambda text: needed in text and len(text) in _ends(tokens, text, {0}, [GROUP_WORK])


def prefix_lengths(pattern: str, text: str, start: int = 0) -> set[int]:
    """Every offset at which a match that begins at `start` can end."""
    return _ends(_tokens(pattern), text, {start}, [GROUP_WORK])


def _ends(tokens: list[Token], text: str, at: set[int], budget: list[int]) -> set[int]:
    """Moves all the possible positions through the pattern together."""
    size = len(text)
    for token in tokens:
        if not at:
            break
        if token is None:
            at = set(range(min(at), size + 1))
        elif isinstance(token, str):
            at = {index + 1 for index in at if text[index : index + 1] == token}
        elif isinstance(token, tuple):
            at = _group_ends(token[0], [_tokens(branch) for branch in token[1]], text, at, budget)
        else:
            at = {index + 1 for index in at if index < size and token(text[index])}
    return at


def _group_ends(kind: str, branches: list[list[Token]], text: str, at: set[int], budget: list[int]) -> set[int]:
    def once(starts: set[int]) -> set[int]:
        budget[0] -= len(text) + 20
        if budget[0] < 0:
            raise LimitError("a pattern with too many groups")
        return {end for branch in branches for end in _ends(branch, text, starts, budget)}

    if kind == "!":
        return {end for start in at for end in set(range(start, len(text) + 1)) - once({start})}
    ends = new = once(at)
    while kind in "*+" and (new := once(new) - ends):
        ends |= new
    return ends | at if kind in "?*" else ends


def _tokens(pattern: str) -> list[Token]:
    tokens: list[Token] = []
    index, last_bracket, last_paren = 0, pattern.rfind("]"), pattern.rfind(")")
    while index < len(pattern):
        char, index = pattern[index], index + 1
        if char == "\\" and index < len(pattern):
            tokens.append(pattern[index])
            index += 1
        elif char in "?*+@!" and pattern[index : index + 1] == "(" and index < last_paren:
            branches, index = _branches(pattern, index + 1)
            tokens.append((char, branches))
        elif char == "[" and index < last_bracket and (bracket := _bracket(pattern, index)):
            tokens.append(bracket[0])
            index = bracket[1]
        else:
            tokens.append(WILDCARDS.get(char, char))
    return tokens


def _branches(pattern: str, start: int) -> tuple[list[str], int]:
    branches, depth, index = [], 0, start
    while index < len(pattern) and (depth or pattern[index] != ")"):
        char = pattern[index]
        depth += (char == "(") - (char == ")")
        if char == "|" and not depth:
            branches.append(pattern[start:index])
            start = index + 1
        index += 2 if char == "\\" else 1
    return [*branches, pattern[start:index]], index + 1


def _bracket(pattern: str, index: int) -> tuple[Matcher, int] | None:
    negated = pattern[index] in "!^"
    first = index = index + negated
    ranges: list[tuple[str, str]] = []
    classes: list[Matcher] = []
    while index < len(pattern) and (pattern[index] != "]" or index == first):
        if pattern.startswith("[:", index) and (end := pattern.find(":]", index, index + 10)) > 0:
            classes.append(CLASSES.get(pattern[index + 2 : end], str.isprintable))
            index = end + 2
            continue
        index += pattern[index] == "\\"
        is_range = pattern[index + 1 : index + 2] == "-" and pattern[index + 2 : index + 3] not in ("", "]")
        ranges.append((pattern[index : index + 1], pattern[index + 2 * is_range :][:1]))
        index += 3 if is_range else 1
    if index >= len(pattern):
        return None
    return lambda c: negated != (any(a <= c <= z for a, z in ranges) or any(test(c) for test in classes)), index + 1
