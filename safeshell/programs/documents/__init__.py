"""A tool's file of settings or tasks, in TOML, YAML or JSON: finding it, reading it, and picking values out of it."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import is_known
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, lineage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call


def read_document(call: Call, path: str) -> dict[str, object]:
    """Nothing for a missing file. Raises UnanswerableError for one that is broken or too large to read."""
    text = call.text(path) or ""
    try:
        return table(_parse(path, text)) if text.strip() else {}
    except (ValueError, RecursionError):
        raise unparsed(path) from None


def unparsed(path: str) -> UnanswerableError:
    return UnanswerableError(f"{basename(path)} can't be parsed")


def _parse(path: str, text: str) -> object:
    if not is_known(text):
        raise ValueError("unknown text")
    if path.endswith((".json", ".jsonc")):
        return read_object(text)
    if path.endswith((".toml", "Pipfile")):
        import tomllib  # lazy

        return tomllib.loads(text)
    from safeshell.programs.documents.yaml import read_yaml  # lazy

    return read_yaml(text)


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


def nearest(call: Call, names: Sequence[str], start: str = ".") -> str:
    """The path of the first of these files in `start` or the closest directory above it that has one, or else ""."""
    paths = (f"{directory}/{name}" for directory in lineage(call.path(start)) for name in names)
    return next(filter(call.kind, paths), "")
