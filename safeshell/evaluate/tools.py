"""The client's file tools, as the same effects that a command would have."""

from __future__ import annotations

from safeshell.base.holes import is_known, without_holes
from safeshell.evaluate.changes import apply
from safeshell.evaluate.control import visit
from safeshell.evaluate.launch import launch
from safeshell.evaluate.shell import Shell
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from safeshell.world.trace import Trace

GREP_MODES = {"content": [], "count": ["-c"], "files_with_matches": ["-l"]}


def evaluate_tool(tool: str, arguments: Mapping[str, object], trace: Trace) -> None:
    sh = Shell(trace, visit)
    given = {name: without_holes(value) for name, value in arguments.items() if isinstance(value, str)}
    path = given.get("file_path") or given.get("notebook_path") or given.get("path") or "."
    if path == "~" or path.startswith("~/"):
        path = trace.host.home + path[1:]
    sh.frame.sources = (path,)
    if tool == "Read":
        launch(sh, ["cat", "--", path])
    elif tool == "Grep":
        mode = GREP_MODES.get(given.get("output_mode", "files_with_matches"), [])
        only = ["--glob", given["glob"]] if "glob" in given else []
        launch(sh, ["rg", "--hidden", *mode, *only, "-e", given.get("pattern", ""), "--", path])
    elif tool == "Write":
        apply(sh, Write(path, given.get("content")), sh.cwd)
    else:
        text, old = sh.disk.content(path, sh.cwd), given.get("old_string")
        count = -1 if arguments.get("replace_all") else 1
        edited = text.replace(old, given.get("new_string", ""), count) if text and old and is_known(text) else None
        apply(sh, Write(path, edited if text is not None else given.get("new_string"), "edit"), sh.cwd)
