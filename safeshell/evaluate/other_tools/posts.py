"""Tools that put text on a service: files in a repository, an issue, a comment, a message."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.host.known_values import known_to
from safeshell.known.keys import keys_by_shape
from safeshell.known.tool_words import POSTED_KEYS
from safeshell.world.effects import Publish

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(use: Use, call: Call) -> Effects:
    texts = []
    values = [use.arguments.get(key) for key in POSTED_KEYS]
    for value in values:  # It grows on the way.
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str):
            texts.append(value)
    text = "\n".join(texts)
    known = known_to(call.disk.host)
    known.require_all()
    if secrets := keys_by_shape(text) | known.found_in(text):
        yield Publish("".join([unknown(what, SECRET) for what in secrets.values()]), "a service")
