"""The operators that choose between a parameter and a word: `${name:-word}`, `:=`, `:?` and `:+`."""

from __future__ import annotations

from safeshell.base.holes import SECRET, UNSET, actual, fill, labels, unknown
from safeshell.evaluate.words.expand import chunks, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.words.expand import Chunk, Mode
    from safeshell.syntax.nodes import Parameter


def choose_default(
    sh: Shell, node: Parameter, name: str, index: str | None, values: list[str], mode: Mode
) -> list[Chunk] | None:
    """What the operator gives, or None for the parameter's own value."""
    text = actual(" ".join(values))
    missing = not text if node.operator[0] == ":" else not values
    kind = node.operator[-1]
    if kind == "?":
        sh.aborted |= missing
        return [(unknown(f"${name}", UNSET), "quoted")] if missing else None
    may_be_empty = text and not fill(text, "")
    if may_be_empty and (kind == "+" or not labels(text, SECRET)):
        missing = sh.reading.choose((False, True))
    if kind == "+" and missing:
        is_empty_list = not values and "@" in (name, index)  # That gives no word at all, even in quotes.
        return None if is_empty_list else [("", mode)]
    if kind != "+" and not missing:
        return None
    found = chunks(sh, node.operands[0].parts, mode == "quoted") if node.operands else []
    if kind == "=":
        from safeshell.evaluate.words.variables import store  # lazy

        value = joined(found)
        store(sh, name, value, index)
        return [(value, mode)]
    return [(piece, "expanded" if how == "bare" else how) for piece, how in found] or [("", mode)]
