"""A tool's file of settings or tasks, in TOML, YAML or JSON."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename
from safeshell.programs.packages.manifest import read_object, strings, table

TYPE_CHECKING = False
if TYPE_CHECKING:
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
    from safeshell.programs.packages.yaml import read_yaml  # lazy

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
    return strings(as_list(value))


def text_table(value: object) -> dict[str, str]:
    """The entries of a mapping that are plain text, such as its variables."""
    return {name: text for name, text in table(value).items() if isinstance(text, str)}
