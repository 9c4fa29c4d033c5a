"""The `//go:generate` lines of the packages that a call names."""

from __future__ import annotations

import re

from safeshell.base.holes import is_known, quote
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import basename, parent
from safeshell.base.regex import compile_posix
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = "-n -run|--run= -skip|--skip= -tags|--tags= -mod|-modfile|-ldflags|-gcflags|-p="
DIRECTIVE = re.compile(r"^//go:generate[ \t].*", re.MULTILINE)
WORD = re.compile(r'"((?:[^"\\]|\\.)*+)"?|(\S+)')
VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
SKIPPED = ("vendor", "testdata", "node_modules")
MAX_FILES = 20_000


def generate(call: Call, words: list[str]) -> Effects:
    options = call.sub(words, OPTIONS, "words")
    if options.has("-n"):
        return
    paths = (path for pattern in options.operands or ["."] for path in _sources(call, pattern))
    for count, path in enumerate(paths):
        if count == MAX_FILES:
            raise LimitError(f"more than {MAX_FILES:,} Go files to read")
        text = call.text(path) or ""
        if "//go:generate" in text:
            lines = [line.strip() for line in DIRECTIVE.findall(text)]
            yield from _run(call, path, [line for line in lines if _is_chosen(options, line)])


def _sources(call: Call, pattern: str) -> Iterator[str]:
    """The files of a package, or with `...` of all those below it."""
    start = call.path(pattern.removesuffix("...") or ".")
    if call.kind(start) == "file":
        yield start
    pending = [start] if call.kind(start) == "dir" else []
    while pending:
        folder = pending.pop()
        for name, kind in sorted(call.disk.entries(folder).items()):
            path = f"{folder}/{name}"
            if call.disk.is_unlisted(folder, name):
                raise UnanswerableError(f"{folder} can't be listed")
            if name.startswith((".", "_")):
                continue
            if kind != "dir" and name.endswith(".go"):
                yield path
            elif kind == "dir" and pattern.endswith("...") and name not in SKIPPED and not call.kind(f"{path}/go.mod"):
                pending.append(path)


def _is_chosen(options: Call, line: str) -> bool:
    """A pattern that we can't match leaves the line in."""
    for option, must_match in (("-run", True), ("-skip", False)):
        pattern = options.value(option)
        regex = compile_posix(pattern, extended=True, text=line) if pattern and is_known(pattern) else None
        if regex and bool(regex.search(line)) != must_match:
            return False
    return True


def _run(call: Call, path: str, lines: list[str]) -> Effects:
    """No shell reads the lines: only double quotes and variables mean anything."""
    own = {"GOFILE": basename(path), "GOPACKAGE": basename(parent(path)), "DOLLAR": "$", "PWD": parent(path)}
    variables = call.environment() | own
    aliases: dict[str, list[str]] = {}
    for line in lines:
        written = [quoted.replace('\\"', '"') or plain for quoted, plain in WORD.findall(line)[1:]]
        words = [VARIABLE.sub(lambda match: variables.get(match[1] or match[2], ""), word) for word in written]
        if words[:1] == ["-command"] and words[1:]:
            aliases[words[1]] = words[2:]
        elif words:
            command = " ".join(map(quote, aliases.get(words[0], words[:1]) + words[1:]))
            yield Code(cwd=parent(path), env=own).of("shell", command, path=path, label="go generate")
