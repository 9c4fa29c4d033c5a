"""A few settings from a tool's file, which may be data or a script."""

from __future__ import annotations

from safeshell.programs.documents import as_list, table
from safeshell.programs.documents.files import read_document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

MAX_VALUES = 32  # of one key


def read_settings(call: Call, path: str, keys: list[str], switches: list[str]) -> dict[str, list[str]]:
    """The values that each of these dotted keys may have. A key that isn't set is left out."""
    if path.endswith(("js", "ts")):
        from safeshell.programs.emptying.script import Script  # lazy

        script = Script(call, path)
        found = {key: script.setting(key, is_switch=key in switches) for key in keys}
    else:
        document = read_document(call, path)
        found = {key: _values_at(document, key) for key in keys}
    return {key: values[:MAX_VALUES] for key, values in found.items() if values}


def _values_at(document: object, dotted: str) -> list[str]:
    """`*` is any key, and a list stands for each of its items."""
    values = [document]
    for key in dotted.split("."):
        tables = [table(item) for value in values for item in as_list(value)]
        values = [value for one in tables for name, value in one.items() if key in (name, "*")]
    return [str(value) for value in values if isinstance(value, str | bool)]
