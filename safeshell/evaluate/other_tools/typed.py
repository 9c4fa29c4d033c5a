"""Tools that type into a running process. We don't know its language, so the text's own form decides."""

from __future__ import annotations

from safeshell.known.tool_words import TYPED_KEYS
from safeshell.syntax import parse
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SQL_STARTS = ("DROP ", "TRUNCATE ", "DELETE FROM ", "UPDATE ", "ALTER ")


def effects(use: Use, _call: Call) -> Effects:
    text = use.text(*TYPED_KEYS)
    if any(part.lstrip().upper().startswith(SQL_STARTS) for part in text.split(";")):
        yield Code().of("sql", text)
    if not parse(text).error:
        yield Code().of("shell", text)
        return
    from safeshell.evaluate.other_tools.code import by_form  # lazy

    language, code = by_form(text)
    if language:
        yield Code().of(language, code)
