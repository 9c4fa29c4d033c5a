"""Finds the shell code in scripts, package.json, and agents' settings and plugins."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from pathlib import Path
from typing import NamedTuple

SKIPPED = {".git", ".venv", ".vscode", "node_modules", "venv"}
SCRIPT_NAME = re.compile(r".*\.(sh|bash|zsh|ksh|command|envrc)", re.IGNORECASE)
JSON_PATH = re.compile(r"(.*/)?((package|settings|settings\.local|hooks|plugin|marketplace|\.?mcp)|hooks/[^/]+)\.json")
SHEBANG = re.compile(rb"(\xef\xbb\xbf)?#!.*\b(ba|da|k|z|a)?sh\b")
SHEBANG_SIZE = 200  # bytes
TEXT_START = 100  # characters without a NUL. Later ones are no objection, as installers carry archives.
VARIABLE = re.compile(r"\$\{(?P<name>\w+)\}")
COMMAND_KEYS = {"command", "bash", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "otelHeadersHelper"}


class Snippet(NamedTuple):
    code: str
    line: int | None = None  # of the JSON string that holds it; None for a whole script

    def line_of(self, offset: int) -> int:
        """The line of the file in which this character of the code stands."""
        return self.line or _line_at(self.code, offset)


class Located(str):
    """A JSON string that knows where it stood."""

    offset: int


def files_under(folder: Path) -> Iterator[Path]:
    """Those that can hold shell code."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - SKIPPED)
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if path.is_file() and (JSON_PATH.fullmatch(str(path)) or is_script(path)))


def is_script(path: Path) -> bool:
    """A file that can't be opened may be one."""
    if SCRIPT_NAME.fullmatch(path.name):
        return True
    try:
        with path.open("rb") as file:
            return bool(SHEBANG.match(file.readline(SHEBANG_SIZE)))
    except OSError:
        return True


def snippets(path: Path, variables: Mapping[str, str]) -> list[Snippet]:
    """`variables` are those that a client fills in without a shell. Raises OSError or ValueError for a bad file."""
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if "\0" in text[:TEXT_START]:
        raise ValueError("it is not UTF-8 text")
    if path.suffix.lower() != ".json":
        return [Snippet(text)]
    found = _commands(_decode(text), variables, ())
    return [Snippet(code, _line_at(text, string.offset)) for string, code in found]


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _decode(text: str) -> object:
    """As `json.loads`, with each string value `Located`. Only the scanner written in Python can be taught that."""

    def locate(text: str, start: int, strict: bool) -> tuple[Located, int]:
        value, end = scanstring(text, start, strict)
        string = Located(value)
        string.offset = start
        return string, end

    decoder = json.JSONDecoder()
    decoder.parse_string = locate  # type: ignore[attr-defined]
    decoder.scan_once = py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def _commands(node: object, variables: Mapping[str, str], keys: tuple[object, ...]) -> Iterator[tuple[Located, str]]:
    """Each string in `node` that holds a command, and its shell code. `keys` lead from the top to `node`."""
    if not isinstance(node, dict | list):
        return
    members = node if isinstance(node, dict) else dict(enumerate(node))
    for key, value in members.items():
        if not isinstance(value, Located):
            yield from _commands(value, variables, (*keys, key))
        elif key == "command" and isinstance(members.get("args"), list):  # It is run without a shell.
            yield value, shlex.join(_filled_in(str(word), variables) for word in [value, *members["args"]])
        elif key in COMMAND_KEYS or keys == ("scripts",):
            yield value, str(value)


def _filled_in(word: str, variables: Mapping[str, str]) -> str:
    return VARIABLE.sub(lambda match: variables.get(match["name"], match.group()), word)
