"""Rules out a match of a pattern that we can't run, by the plain text that any match must hold."""

from __future__ import annotations

import re

PLAIN_SIGNS = "_ =:/\"',;@%-"  # These match only themselves.
TOKEN = re.compile(
    r"""\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]  # a bracket
    | \\?\{[\d, ]*+\\?\}                 # a count
    | \\[bpPxuUgkN][{<][\w=^ +-]*+[}>]   # an escape with a name
    | \\[dswbDSWB] | \\\w++ | \\.        # a class, or an escape with all the digits and letters that may belong to it
    | \(\?: | [\w"""
    + PLAIN_SIGNS
    + "]++ | .",
    re.DOTALL | re.VERBOSE,
)
# Quoting, flags, look-arounds and a repeat of a repeat change how the tokens around them are read.
UNREADABLE = re.compile(r"\\Q|\\c|\([?*](?!:)|\+\\?[*?{]")
UNSURE_BRACKET = re.compile(r"\[.*(?:\\\]|\[(?!:))", re.DOTALL)  # Dialects differ on where it ends.


def may_match(pattern: str, text: str, is_extended: bool) -> bool:
    """False only if no line of the text can match, in any letter case."""
    tokens = TOKEN.findall(pattern)
    if UNREADABLE.search(pattern) or any(map(UNSURE_BRACKET.match, tokens)) or not pattern.isascii():
        return True
    escape = "" if is_extended else "\\"
    text = text.casefold()
    groups = [[True]]  # for each open group, whether each of its alternatives so far may match
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        is_optional = following.removeprefix("\\").startswith(("*", "?", "{"))
        if token.removesuffix("?:") == escape + "(":
            groups.append([True])
        elif token == escape + "|":
            groups[-1].append(True)
        elif token == escape + ")" and len(groups) > 1:
            may_group_match = any(groups.pop())
            groups[-1][-1] &= may_group_match or is_optional
        elif token[0].isalnum() or token[0] in PLAIN_SIGNS:
            groups[-1][-1] &= (token[:-1] if is_optional else token).casefold() in text
    return len(groups) > 1 or any(groups[0])
