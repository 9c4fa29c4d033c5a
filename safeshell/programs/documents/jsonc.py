"""JSON with comments and trailing commas, as turbo and bun read it."""

from __future__ import annotations

import re

STRING = r'("(?:[^"\\]|\\.)*+"?)'
COMMENT = re.compile(STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
TRAILING_COMMA = re.compile(STRING + r"|,(?=\s*+[\]}])", re.DOTALL)


def as_plain_json(text: str) -> str:
    return TRAILING_COMMA.sub(r"\1", COMMENT.sub(r"\1", text))
