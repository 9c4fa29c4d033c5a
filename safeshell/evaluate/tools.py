"""The client's file tools, as the same effects that a command would have."""

from __future__ import annotations

from safeshell.base.holes import is_known, without_holes
from safeshell.evaluate.changes import apply
from safeshell.evaluate.process import Process
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import FileTool
    from safeshell.world.trace import Trace

GREP_MODES = {"content": [], "count": ["-c"], "files_with_matches": ["-l"]}


def evaluate_tool(tool: FileTool, trace: Trace) -> None:
    given = {name: without_holes(value) for name, value in tool.arguments.items() if isinstance(value, str)}
    path = given.get("file_path") or given.get("notebook_path") or given.get("path") or "."
    if path == "~" or path.startswith("~/"):
        path = trace.host.home + path[1:]
    process = Process(trace)
    process.frame = process.frame.but(sources=(path,))
    if tool.name in ("Read", "Grep"):
        from safeshell.evaluate.launch import launch  # lazy

        launch(process, ["cat", "--", path] if tool.name == "Read" else _search(path, given))
    elif tool.name == "Write":
        apply(process, Write(path, given.get("content")), process.cwd)
    else:
        text = _edited(process.disk.content(path, process.cwd), given, bool(tool.arguments.get("replace_all")))
        apply(process, Write(path, text, "edit"), process.cwd)


def _search(path: str, given: dict[str, str]) -> list[str]:
    """The command that shows what Grep would."""
    mode = GREP_MODES.get(given.get("output_mode", "files_with_matches"), [])
    only = ["--glob", given["glob"]] if "glob" in given else []
    return ["rg", "--hidden", *mode, *only, "-e", given.get("pattern", ""), "--", path]


def _edited(text: str | None, given: dict[str, str], replace_all: bool) -> str | None:
    """A file's text after an edit, or None if we can't tell."""
    if text is None:  # The edit makes the file.
        return given.get("new_string")
    old = given.get("old_string")
    if not text or not old or not is_known(text):
        return None
    return text.replace(old, given.get("new_string", ""), -1 if replace_all else 1)
