"""A client's settings file: read strictly, and replaced in one step with its layout kept."""

from __future__ import annotations

import json
import os
import re
import tempfile
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell import system

if TYPE_CHECKING:
    from safeshell.known.client_record import Json

BOM = "\ufeff"


class SettingsError(Exception):
    """A file that we won't touch. The message names it."""


class Settings:
    """`data` is the file's JSON, to be changed in place. A file that is missing or blank is an empty object."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read(path)
        self.data = self._parse()

    def table(self, *keys: str, create: bool = False) -> Json:
        """The object at these keys. A missing one is empty, and becomes part of the data if `create`."""
        node = self.data
        for depth, key in enumerate(keys, 1):
            inner = node.setdefault(key, {}) if create else node.get(key, {})
            if not isinstance(inner, dict):
                raise SettingsError(f"{self.path}: {'.'.join(keys[:depth])} should be an object")
            node = inner
        return node

    def hooks(self, event: str, create: bool = False) -> list[object]:
        """The list for one event, which is missing or created as a table is."""
        events = self.table("hooks", create=create)
        items = events.setdefault(event, []) if create else events.get(event, [])
        if not isinstance(items, list):
            raise SettingsError(f"{self.path}: hooks.{event} should be a list")
        return items

    @property
    def is_changed(self) -> bool:
        return self.data != self._parse()

    def render(self) -> str:
        """The file's new text."""
        if not self.is_changed:
            return self.text
        indent = re.search(r'^[ \t]+(?=")', self.text, re.MULTILINE)
        text = json.dumps(self.data, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        text = text.replace("\n", "\r\n") if "\r\n" in self.text else text
        return BOM + text if self.text.startswith(BOM) else text

    def _parse(self) -> Json:
        try:
            data = json.loads(self.text.removeprefix(BOM).rstrip() or "{}")
        except (ValueError, RecursionError) as error:
            raise SettingsError(f"{self.path} is not valid JSON: {error}") from None
        if not isinstance(data, dict):
            raise SettingsError(f"{self.path} should hold a JSON object")
        return data


def read(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise SettingsError(f"{path} is not a regular file")
        return path.read_bytes().decode() if path.exists() else ""
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"{path} can't be read: {error}") from None


def parse_toml(path: Path, text: str) -> Json:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}") from None


def write(path: Path, text: str) -> None:
    """Writes through a symbolic link, and keeps the mode and the owner. No text removes the file."""
    if not text:
        path.unlink()
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        new = Path(folder, path.name)
        with new.open("wb") as file:
            file.write(text.encode(errors="backslashreplace"))  # A lone surrogate goes back to its JSON escape.
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            old = path.stat()
            if not system.IS_WINDOWS and os.geteuid() == 0:
                os.chown(new, old.st_uid, old.st_gid)
            new.chmod(old.st_mode)
        system.os.replace(str(new), str(path))
