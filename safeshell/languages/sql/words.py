"""SQL as a flat list of words, cut by sqlglot's tokenizer."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Literal

from sqlglot import Dialect, TokenError

DialectName = Literal["mysql", "postgres"]

QUOTED = "'"  # starts each string and quoted name, so that none is taken for a keyword
RUN_COMMENT = re.compile(r"/\*!\d*([^*]*)\*/")  # MySQL runs what such a comment holds.
RUN_A_STRING = (["DO"], ["EXECUTE"], ["EXECUTE", "FORMAT", "("], ["EXEC", "("])
MAX_DEPTH = 3  # of code in a string in code in a string


def words_of(text: str, dialect: DialectName, depth: int = 0) -> list[str]:
    """The tokens in upper case. A string that is run as code gives its own words, as statements apart."""
    # With its usual COMMANDS, the tokenizer leaves the rest of a statement such as DO or EXPLAIN as one token.
    tokenizer = type("Tokenizer", (Dialect.get_or_raise(dialect).tokenizer_class,), {"COMMANDS": set()})()
    with suppress(TokenError):  # A client runs the statements that come before an open quote.
        tokenizer.tokenize(RUN_COMMENT.sub(r" \1 ", text))
    words: list[str] = []
    for token in tokenizer.tokens:
        if not token.token_type.name.endswith(("STRING", "IDENTIFIER")):
            words += token.text.upper().replace("`", "").split()
        elif depth < MAX_DEPTH and any(words[-len(start) :] == start for start in RUN_A_STRING):
            code = token.text + " …"  # More may be joined to the string.
            words += [";", *words_of(code, dialect, depth + 1), ";"]
        else:
            words.append(QUOTED + token.text.upper())
    return words


def split_words(words: list[str], *separators: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for word in words:
        if word in separators:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts
