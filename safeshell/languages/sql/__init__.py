"""SQL: finds the statements that destroy data. Tokens are enough for that, and no dialect's grammar can defeat them.

`words` cuts the text up, `statements` finds the losses, and `conditions` tells whether a WHERE spares any row.
"""

from __future__ import annotations

from safeshell.base.holes import fill, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.languages.sql.scratch import is_scratch
from safeshell.world.call import BYTE_ORDER_MARK
from safeshell.world.disk import hole_for
from safeshell.world.effects import Act, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

__all__ = ["effects", "in_excerpts", "is_scratch", "readable_part"]

VERBS = ("DROP", "TRUNCATE", "DELETE", "UPDATE")
BACKSLASH_ESCAPES = ("my", "maria", "clickhouse", "bq")  # clients that quote as MySQL does
MAX_REPORTED = 3


def effects(text: str, call: Call) -> Effects:
    yield from in_excerpts(text, call, lambda excerpt: _losses(excerpt, call))
    yield from _losses(readable_part(text, call), call)


def readable_part(text: str, call: Call) -> str:
    """What `in_excerpts` leaves. Each file that was joined into the text may have brought a byte order mark."""
    if "\0" in text:
        return ""
    for error in call.disk.unread_in(text):
        text = text.replace(hole_for(error), ";")
    return text.replace(BYTE_ORDER_MARK, "")


def in_excerpts(text: str, call: Call, follow: Callable[[str], Effects]) -> Effects:
    """Follows what may matter in the parts of a text that can't be taken as they are: large files, and UTF-16."""
    disk = call.disk
    if not disk.unread_in(text) and "\0" not in text:
        return
    from safeshell.host.large import blocks  # lazy
    from safeshell.languages.sql.excerpts import excerpts  # circular

    sources = [(hole_for(error), blocks(disk.host, error.path)) for error in disk.unread_in(text)]
    if "\0" in text:
        sources.append((unknown("a text in UTF-16"), iter([fill(text, " ").encode(errors="surrogateescape")])))
    for hole, content in sources:
        try:
            found = excerpts(content)
        except UnanswerableError:
            yield Unread(hole, "SQL")
            continue
        for excerpt in found:
            yield from follow(excerpt)


def _losses(text: str, call: Call) -> Effects:
    upper = text.upper()
    if not any(verb in upper for verb in VERBS):
        return
    from safeshell.languages.sql.statements import losses_in  # circular
    from safeshell.languages.sql.words import words_of  # lazy

    words = words_of(text, "mysql" if call.name.startswith(BACKSLASH_ESCAPES) else "postgres")
    for loss in losses_in(words)[:MAX_REPORTED]:
        yield Act("database.destroy", f"{loss.action} {loss.name}")
