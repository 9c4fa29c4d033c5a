"""The variables that a justfile loads from a `.env` file."""

from __future__ import annotations

import re

from safeshell.base.holes import is_known, unknown
from safeshell.base.paths import lineage
from safeshell.languages.settings_file import SettingsFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

LINE = re.compile(r"\s*(?:export\s+)?(?P<name>[\w.]+)\s*=\s*(?P<value>.*)")
VALUE = re.compile(r"""(?:'(?P<raw>[^']*)'|"(?P<quoted>[^"\\]*)"|(?P<bare>[^\s'"\\]*))(?:\s+#.*|\s*)""")
MAX_REFERRED = 1000  # characters; variables that each repeat the one before would grow without bound
REFERENCE = re.compile(r"\$(?:\{(\w+)\}|([A-Za-z0-9]+))")


class Dotenv:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self.unread: SettingsFile | None = None

    def load(self, call: Call, directory: str, path: str, name: str, overrides: bool) -> None:
        """From `path`, or else from the nearest file called `name`."""
        places = [f"{folder}/{name}" for folder in lineage(directory)]
        if path:
            places.insert(0, path if path.startswith("/") else f"{directory}/{path}")
        found = next((place for place in places if call.kind(place) == "file"), "")
        text = (call.text(found) or "") if found else ""
        is_unread = not is_known(path + name)
        environment = call.environment()
        for line in text.splitlines():
            entry = LINE.match(line)
            if not entry:
                is_unread |= not is_known(line)
            elif overrides or entry["name"] not in environment:
                self.values[entry["name"]] = self._value(entry["name"], entry["value"], environment)
        self.unread = SettingsFile(found or call.script) if is_unread else None

    def _value(self, name: str, written: str, environment: dict[str, str]) -> str:
        found = VALUE.fullmatch(written)
        if not found:
            return unknown(f"${name}")
        if found["raw"] is not None:
            return found["raw"]

        def referred(reference: re.Match[str]) -> str:
            other = reference[1] or reference[2]
            value = environment.get(other, self.values.get(other, ""))
            return value if len(value) <= MAX_REFERRED else unknown(f"${other}")

        return REFERENCE.sub(referred, found["quoted"] or found["bare"] or "")
