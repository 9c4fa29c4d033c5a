"""A name that a listing gave isn't one that someone wrote out, though it may also stand elsewhere in the code."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.base.wording import found
from safeshell.languages.interpreter.tree import Attribute, Constant, Invoke, ListOf
from safeshell.world.effects import Code, OnPath, Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Node
    from safeshell.world.effects import Effect


def mark_listed(effect: Effect, listed: set[str], call: Invoke | None) -> None:
    """Marks the effect's words that hold a `listed` name, unless the `call` that has the effect spells that out."""
    spelt_out = {name for text in _literals(call) for name in _names_in(text)}

    def marked(text: str) -> str:
        return found(text) if any(name in listed for name in _names_in(text) - spelt_out) else text

    if isinstance(effect, OnPath):
        effect.path = marked(effect.path)
    if isinstance(effect, Start):
        effect.args = list(map(marked, effect.args))
    if isinstance(effect, Code) and effect.text:
        effect.text = marked(effect.text)


def _names_in(text: str) -> set[str]:
    """The last name of a path, or of each path in a command line."""
    return {basename(text), *[basename(word.strip("'\";")) for word in text.split()]}


def _literals(node: Node | None) -> list[str]:
    """The texts among a call's arguments, and among those that made its object: `Path("a").unlink()`."""
    match node:
        case Constant(value=str() as text):
            return [text]
        case ListOf():
            return [text for item in node.items for text in _literals(item)]
        case Invoke():
            owner = node.callee.owner if isinstance(node.callee, Attribute) else None
            return [text for part in (owner, *node.arguments) for text in _literals(part)]
    return []
