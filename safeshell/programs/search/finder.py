"""Compiles the patterns of a search."""

from __future__ import annotations

from safeshell.base.holes import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call

    Finder = Callable[[str], list[str]]  # gives the matches in a line

BASIC_BY_DEFAULT = ("grep", "ggrep", "zgrep")  # The others take extended expressions.
LONG_LINE = 300  # characters
MAX_STEPS = 10_000_000  # of matching, in the longer lines of one text


def finder(call: Call, patterns: list[str], text: str) -> Finder | None:
    """None if we can't work out the matches, or if finding them in `text` could take very long."""
    if call.has("-f") or not is_known("".join(patterns)) or takes_too_long(patterns, text.splitlines()):
        return None
    import re  # lazy

    from safeshell.base.regex import compile_posix  # lazy

    fixed = call.has("-F") or call.name == "fgrep"
    extended = fixed or call.has("-E", "-P") or call.name not in BASIC_BY_DEFAULT
    frame = "({})" if extended else r"\({}\)"
    if call.has("-x"):
        frame = f"^{frame}$"
    elif call.has("-w"):
        frame = rf"\b{frame}\b"
    regexes = []
    for pattern in patterns:
        whole = frame.format(re.escape(pattern) if fixed else pattern)
        regex = compile_posix(whole, extended, call.has("-i"), text)
        if regex is None:
            return None
        regexes.append(regex)
    return lambda line: [match.group() for regex in regexes for match in regex.finditer(line)]


def takes_too_long(patterns: list[str], lines: list[str]) -> bool:
    """A match is tried from each place in a line, and each repeat may run to its end: `.*x` in minified code."""
    lengths = [len(line) for line in lines if len(line) > LONG_LINE]
    if not lengths:
        return False
    repeats = max([sum(map(pattern.count, "*+{")) for pattern in patterns], default=0)
    steps: int = sum(length ** (min(repeats, 2) + 1) for length in lengths)  # Two repeats are already too many.
    return steps > MAX_STEPS
