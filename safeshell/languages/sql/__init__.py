"""SQL: finds the statements that destroy data. Tokens are enough for that, and no dialect's grammar can defeat them.

`words` cuts the text up, `statements` finds the losses, and `conditions` tells whether a WHERE spares any row.
"""

from __future__ import annotations

from safeshell.languages.sql.scratch import is_scratch
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

__all__ = ["effects", "is_scratch"]

VERBS = ("DROP", "TRUNCATE", "DELETE", "UPDATE")
BACKSLASH_ESCAPES = ("my", "maria", "clickhouse", "bq")  # clients that quote as MySQL does
MAX_REPORTED = 3


def effects(text: str, call: Call) -> Effects:
    upper = text.upper()
    if not any(verb in upper for verb in VERBS):
        return
    from safeshell.languages.sql.statements import losses_in  # circular
    from safeshell.languages.sql.words import words_of  # lazy

    words = words_of(text, "mysql" if call.name.startswith(BACKSLASH_ESCAPES) else "postgres")
    for loss in losses_in(words)[:MAX_REPORTED]:
        yield Act("database.destroy", f"{loss.action} {loss.name}")
