"""The client's file tools, as the same effects that a command would have."""

from __future__ import annotations

from safeshell.base.holes import is_known, without_holes
from safeshell.base.paths import with_home
from safeshell.evaluate.changes import apply
from safeshell.evaluate.process import Process
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from safeshell.world.requests import FileTool
    from safeshell.world.trace import Trace

GREP_MODES = {"content": [], "count": ["-c"], "files_with_matches": ["-l"]}
GREP_FLAGS = {"-i": "-i", "-o": "-o", "multiline": "--multiline"}
GREP_CONTEXT = {"-A": "-A", "-B": "-B", "-C": "-C", "context": "-C"}


def evaluate_tool(tool: FileTool, trace: Trace) -> None:
    given = _texts_of(tool.arguments)
    several = tool.arguments.get("path")  # Copilot's search takes a list.
    words = [without_holes(word) for word in several if isinstance(word, str)] if isinstance(several, list) else []
    words = words or [given.get("file_path") or given.get("notebook_path") or given.get("path") or "."]
    paths = [with_home(word, trace.host.home) for word in words]
    path = paths[0]
    process = Process(trace)
    process.frame = process.frame.but(sources=tuple(paths))
    if tool.name in ("Read", "Grep"):
        from safeshell.evaluate.launch import launch  # lazy

        launch(process, ["cat", "--", path] if tool.name == "Read" else _search(paths, given, tool))
    elif tool.name == "Write":
        apply(process, Write(path, given.get("content")), process.cwd)
    else:
        apply(process, Write(path, _text_left_by(tool, path, process), "edit"), process.cwd)


def _texts_of(arguments: Mapping[str, object]) -> dict[str, str]:
    return {name: without_holes(value) for name, value in arguments.items() if isinstance(value, str)}


def _search(paths: list[str], given: dict[str, str], tool: FileTool) -> list[str]:
    """The command that shows what Grep would."""
    mode = GREP_MODES.get(given.get("output_mode", "files_with_matches"), [])
    only = [f"--glob={glob}" for glob in _globs(given.get("glob", ""))]
    only += ["--type", given["type"]] if "type" in given else []
    flags = [option for name, option in GREP_FLAGS.items() if tool.arguments.get(name)]
    context = [f"{option}{tool.arguments[name]}" for name, option in GREP_CONTEXT.items() if tool.arguments.get(name)]
    return ["rg", "--hidden", *mode, *only, *flags, *context, "-e", given.get("pattern", ""), "--", *paths]


def _globs(text: str) -> list[str]:
    """Claude Code cuts them at blanks, and outside braces at commas."""
    return [glob for word in text.split() for glob in ([word] if "{" in word else word.split(",")) if glob]


def _text_left_by(tool: FileTool, path: str, process: Process) -> str | None:
    text = process.disk.content(path, process.cwd)
    if text is None:  # The edit makes the file.
        return _texts_of(tool.arguments).get("new_string")
    if is_known(text):
        return _edited(text, tool.arguments)
    from safeshell.world.edits import after_edit  # lazy

    return after_edit(process.disk, path, process.cwd, lambda real: _edited(real, tool.arguments))


def _edited(text: str, arguments: Mapping[str, object]) -> str | None:
    """A file's text after one edit or several, or None if we can't tell."""
    text = text.replace("\r\n", "\n")  # Clients match whatever the line ends are.
    several = arguments.get("edits")
    for edit in several if isinstance(several, list) else [arguments]:
        given = _texts_of(edit) if isinstance(edit, dict) else {}
        old = given.get("old_string")
        if not old or old not in text:  # A client may then try a looser match.
            return None
        text = text.replace(old, given.get("new_string", ""), -1 if edit.get("replace_all") else 1)
    return text
