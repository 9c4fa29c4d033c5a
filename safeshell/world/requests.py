"""What a client or a user asks us to judge. Each kind has a reader, which `api.judge` picks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    from safeshell.known.client_record import RawOutput

    ShellName = Literal["bash", "powershell", "cmd"]


SHELLS: tuple[ShellName, ...] = ("bash", "powershell", "cmd")


class Request:
    text = ""  # what the spans of findings point into


class ShellCommand(Request):
    """A shell's command. It `is_live` if a client is about to run it. `has_holes` says that the caller put holes in.

    With `takes_keys`, the client can type into the running command, and no hook sees what.
    `raw_output` says when the client gives the model its output with no chance to mask it.
    One `in_claude_code` has the user's aliases, functions and options, and any sandbox unless it `leaves_sandbox`.
    """

    def __init__(
        self,
        text: str,
        *,
        shell: ShellName = "bash",
        is_live: bool = False,
        has_holes: bool = False,
        takes_keys: bool = False,
        raw_output: RawOutput = "never",
        in_claude_code: bool = False,
        leaves_sandbox: bool = False,
    ) -> None:
        self.text = text
        self.shell = shell
        self.is_live = is_live
        self.has_holes = has_holes
        self.takes_keys = takes_keys
        self.raw_output = raw_output
        self.in_claude_code = in_claude_code
        self.leaves_sandbox = leaves_sandbox


class FileTool(Request):
    """A call of Read, Grep, Write, Edit or NotebookEdit, with its arguments under Claude Code's names."""

    def __init__(self, name: str, arguments: Mapping[str, object]) -> None:
        self.name = name
        self.arguments = arguments


class Patch(Request):
    """A call of `apply_patch`, the edit tool of Codex, and of Copilot and OpenCode with a GPT model."""

    def __init__(self, text: str) -> None:
        self.text = text


class OtherTool(Request):
    """Any other tool: an MCP server's, or one such as ExitWorktree. Its `name` may start with its server's."""

    def __init__(self, name: str, arguments: Mapping[str, object]) -> None:
        self.name = name
        self.arguments = arguments


def shell_of(tool: object) -> ShellName:
    """The shell that a client's tool runs commands in."""
    return "powershell" if tool == "PowerShell" else "bash"
