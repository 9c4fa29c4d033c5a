"""A tree as indented text."""

from __future__ import annotations

from collections.abc import Iterator

from safeshell.syntax.nodes import Node, Word

_HIDDEN = {"start", "end", "error_at"}


def lines(node: Node, label: str = "", indent: str = "") -> Iterator[str]:
    """Each node's line has its kind and its plain fields. Its children follow, under the names of their fields."""
    heading = f"{indent}{label}{type(node).__name__}"
    if isinstance(node, Word) and node.plain is not None:
        yield f"{heading} {node.plain!r}"
        return
    # The fields are found by looking, so that a new node or field can't be left out of the comparison with bashlex.
    fields = {name: value for name, value in vars(node).items() if name not in _HIDDEN and value}
    texts = [f"{name}={value!r}" for name, value in fields.items() if isinstance(value, str)]
    flags = [name for name, value in fields.items() if value is True]
    branches = {name: value for name, value in fields.items() if not isinstance(value, str | bool)}
    yield " ".join([heading, *texts, *flags])
    for name, value in branches.items():
        yield from _children(value, f"{name}: " if len(branches) > 1 else "", indent + "  ")


def _children(value: object, label: str, indent: str) -> Iterator[str]:
    if isinstance(value, Node):
        yield from lines(value, label, indent)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _children(item, label, indent)
    else:
        yield f"{indent}{value}"
