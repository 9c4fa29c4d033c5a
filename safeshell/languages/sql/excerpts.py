"""Picks what may matter out of SQL that can't be read whole: a large dump, or text in UTF-16.

Quotes aren't followed, so that no stray byte can hide a statement. The price is that a string may pass for one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from safeshell.base.holes import without_holes
from safeshell.base.limits import UnanswerableError
from safeshell.languages.sql.losses import VERBS

# In bytes.
LOOK_BACK = 300
LONGEST = 4_000  # of an excerpt; a statement that is cut short loses its WHERE, and so counts
MAX_EXCERPTS = 2_000

# One expression for each, since a search for a fixed start is many times faster.
STARTS = (*VERBS, "MERGE", r"CREATE\s+OR\s+REPLACE\s+TABLE", "OVERWRITE")
VERB_WORDS = [re.compile(start.encode() + rb"\b") for start in STARTS]
KEYWORDS = b"BEGIN|THEN|ELSE|LOOP|ANALYZE"
STATEMENT_START = re.compile(
    rb"""(?: [;()\r\n$] | \*/ | /\*!\d* | \b(?:%b) | \bEXEC\w*[\s(]*(?:FORMAT\s*\(\s*)?N?' ) [ \t]*\Z""" % KEYWORDS,
    re.VERBOSE,
)
ALTERATION = re.compile(rb"(?:ALTER\s+TABLE\b[^;]*|INSERT\s+)\Z")
CLIENT_COMMAND = re.compile(rb"\n[ \t]*((?:\\[!IO.]\w*|\.[A-Z]+|SOURCE|SYSTEM) [^\n]+)")
MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")  # of byte order


def excerpts(blocks: Iterable[bytes]) -> list[str]:
    """The statements that may destroy data, and the client's own commands, each once."""
    found: dict[bytes, None] = {}
    for block in blocks:
        narrow = block.replace(b"\0", b"")  # This leaves UTF-16's ASCII as it would be in UTF-8.
        for mark in MARKS:
            narrow = narrow.replace(mark, b"")
        for excerpt in _in_block(b"\n" + narrow):
            found[excerpt] = None
            if len(found) > MAX_EXCERPTS:
                raise UnanswerableError("it has too many statements that change data")
    return [without_holes(excerpt.decode(errors="replace")) for excerpt in found]


def _in_block(block: bytes) -> Iterator[bytes]:
    upper = block.upper()
    for command in CLIENT_COMMAND.finditer(upper):
        yield block[command.start(1) : command.end(1)]
    for verb in VERB_WORDS:
        for match in verb.finditer(upper):
            start = match.start()
            earliest = max(start - LOOK_BACK, 0)
            if alteration := ALTERATION.search(upper, earliest, start):
                start = alteration.start()
            elif not STATEMENT_START.search(upper, earliest, start):
                continue
            end = block.find(b";", match.end(), start + LONGEST)
            yield block[start : end if end >= 0 else start + LONGEST]
