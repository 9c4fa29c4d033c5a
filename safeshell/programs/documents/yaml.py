"""YAML as mappings, lists and texts. Numbers and booleans stay as they were written, and tags are passed over.

PyYAML gives the events, and the values are built here: its own builder has no limit on depth or on merged keys.
"""

from __future__ import annotations

import yaml

from safeshell.base.holes import is_known
from safeshell.base.limits import NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_MERGED = 100_000  # keys that `<<` copies in one document
NULLS = ("", "~", "null", "Null", "NULL")
LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def read_yaml(text: str) -> object:
    """The first document's value, or None. Raises ValueError."""
    if not is_known(text):
        raise ValueError("unknown text")
    try:
        events = yaml.parse(text, LOADER)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        return _Builder(events).value(first, depth=0) if first else None
    except yaml.YAMLError as error:
        raise ValueError("not YAML") from error


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str | None, object] = {}
        self._merged = 0

    def value(self, event: yaml.NodeEvent, depth: int) -> object:
        if depth > NESTING:
            raise ValueError("nested too deeply")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise ValueError("an alias without its anchor")
            return self._anchors[event.anchor]
        value: object
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.value in NULLS and not event.style else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._items(depth)
        else:
            value = self._mapping(self._items(depth))
        self._anchors[event.anchor] = value
        return value

    def _items(self, depth: int) -> list[object]:
        """The values up to the end of the open list or mapping."""
        items = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            items.append(self.value(event, depth + 1))
        return items

    def _mapping(self, items: list[object]) -> dict[str, object]:
        own = {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
        sources = own.pop("<<", [])
        merged: dict[str, object] = {}
        for source in reversed(sources) if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise ValueError("only a mapping can be merged")
            self._merged += len(source) + 1
            if self._merged > MAX_MERGED:
                raise ValueError("too many merged keys")
            merged |= source
        return merged | own
