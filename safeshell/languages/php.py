"""PHP."""

from __future__ import annotations

from safeshell.languages.interpreter import interpret
from safeshell.languages.loose import Parser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


class Php(Parser):
    language = "php"


def effects(code: str, call: Call) -> Effects:
    return interpret("php", Php.parse, code, call)
