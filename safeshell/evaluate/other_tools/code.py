"""Code that a tool runs. Where the tool doesn't say its language, the text's own form decides."""

from __future__ import annotations

import ast
import re

# What earlier calls may have set up.
PYTHON_NAMES = "import os, shutil, subprocess; from pathlib import Path\n"
JAVASCRIPT_NAMES = "var fs = require('fs');\n"

# What IPython adds to Python.
SHELL_CELL = re.compile(r"\s*+%%(?:script +)?(?:bash|sh|zsh|sx|system|!)(?: [^\n]*+)?\r?\n")
FILE_CELL = re.compile(r"\s*+%%(?:writefile|file) +(?P<appends>-a +)?(?P<path>[^\r\n]++)\r?\n")
MAGIC = re.compile(r"(?P<margin>[ \t]*+)(?P<target>\w++ *+= *+)?(?P<sign>!!?+(?!=)|%%?+(?=[a-z]))(?P<rest>.*+)")
SHELL_MAGICS = ("sx", "system")
PROGRAM_MAGICS = ("rm", "rmdir", "mv", "cp", "mkdir", "cat", "ls", "pip", "conda", "uv")
TIMING_MAGICS = ("time", "timeit", "prun")
EXPANDED = re.compile(r"(?<![${])\{[A-Za-z_][\w.]*+\}")  # a Python value in a shell line


def is_python(text: str) -> bool:
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def by_form(text: str) -> tuple[str, str]:
    """The language and the code to read in it. The language is "" if it is neither Python nor Node's JavaScript."""
    if "require(" in text or re.search(r"(?<![\w.])fs\.\w+Sync\(|\bfrom [\"'](?:node:|fs|child_process)", text):
        return "javascript", JAVASCRIPT_NAMES + text
    python = without_magics(text)
    if is_python(python):
        return "python", PYTHON_NAMES + python
    return ("javascript", JAVASCRIPT_NAMES + text) if "fs." in text else ("", text)


def without_magics(cell: str) -> str:
    """A notebook's cell as the plain Python that does the same."""
    if is_python(cell):
        return cell
    if shell := SHELL_CELL.match(cell):
        return _running(repr(cell[shell.end() :]))
    if file := FILE_CELL.match(cell):
        path = file["path"].strip().strip("\"'")
        mode = "a" if file["appends"] else "w"
        return f"open(__import__('os').path.expanduser({path!r}), {mode!r}).write({cell[file.end() :]!r})"
    return "\n".join(map(_plain_line, cell.replace("\\\n", "").splitlines()))


def _plain_line(line: str) -> str:
    magic = MAGIC.fullmatch(line)
    if not magic:
        return line.rstrip("?")  # which asks for help
    start = magic["margin"] + (magic["target"] or "")
    name, _, rest = magic["rest"].partition(" ")
    if magic["sign"].startswith("!") or name in PROGRAM_MAGICS:
        return start + _running(_expanded(magic["rest"]))
    if name in SHELL_MAGICS:
        return start + _running(_expanded(rest))
    if name == "run":
        return start + _running(_expanded(f"python {rest}"))
    if name == "cd":
        return f"{start}__import__('os').chdir(__import__('os').path.expanduser({_expanded(rest.strip() or '~')}))"
    return start + (rest if name in TIMING_MAGICS and rest and is_python(rest) else "None")


def _running(expression: str) -> str:
    return f"__import__('os').system({expression})"


def _expanded(line: str) -> str:
    """A Python expression for a shell line, in which `{name}` is that variable's value."""
    first, *others = EXPANDED.split(line)
    pairs = zip(EXPANDED.findall(line), others, strict=True)
    return " + ".join([repr(first), *[f"str({name[1:-1]}) + {after!r}" for name, after in pairs]])
