"""The values in a tool's file of settings or tasks, whose shape can't be relied on. `files` finds and reads one."""

from __future__ import annotations

from safeshell.base import jsontext


def value_at(document: object, dotted: str) -> object:
    """The value at a path such as `tool.poe.tasks`, or None."""
    for key in filter(None, dotted.split(".")):
        document = table(document).get(key)
    return document


def text_at(document: object, *keys: str) -> str:
    """The text under the first of these keys that has one, or ""."""
    return next(iter(strings([table(document).get(key) for key in keys])), "")


def as_list(value: object) -> list[object]:
    """Many settings take one item or a list of them."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def texts(value: object) -> list[str]:
    """The texts of a setting that takes one or a list of them."""
    return strings(as_list(value))


def text_table(value: object) -> dict[str, str]:
    """The entries of a mapping that are plain text, such as its variables."""
    return {name: text for name, text in table(value).items() if isinstance(text, str)}


def read_object(text: str) -> dict[str, object]:
    """A JSON object, perhaps with comments. Raises ValueError."""
    try:
        try:
            found = jsontext.loads(text)
        except ValueError:
            from safeshell.programs.documents.jsonc import as_plain_json  # lazy

            found = jsontext.loads(as_plain_json(text))
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    return table(found)


def table(value: object) -> dict[str, object]:
    """The value if it is a mapping, and else an empty one."""
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """The texts of a list. Anything else has none."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
