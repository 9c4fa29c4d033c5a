"""Where each client keeps its hooks, and what an entry looks like there."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from safeshell.agents.hook import DEADLINE
from safeshell.agents.protocols import FILE_TOOLS, PROTOCOLS, SHELL_TOOLS

TIMEOUT = DEADLINE + 5


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    folder: tuple[str, str]  # the variable that names the user's folder, and its default in the home
    files: Mapping[str, str]  # by scope: the user's is in that folder, the others are in the project
    event: str = ""  # none where the file is a script
    fields: Mapping[str, object] = field(default_factory=dict)  # of an entry, besides its command
    command_field: str = "command"
    matcher: str = ""  # Where there is one, entries stand in groups under it. Elsewhere the file has a version.
    after: str = ""  # what the user still has to do

    def path(self, scope: str, project: Path) -> Path:
        if scope != "user":
            return project / self.files[scope]
        variable, default = self.folder
        return Path(os.environ.get(variable) or Path.home() / default, self.files[scope])


_CLIENTS = (
    Client(
        "claude",
        "Claude Code",
        ("CLAUDE_CONFIG_DIR", ".claude"),
        {"user": "settings.json", "project": ".claude/settings.json", "local": ".claude/settings.local.json"},
        "PreToolUse",
        {"type": "command", "timeout": TIMEOUT, "onFailure": "block"},
        matcher="|".join([*SHELL_TOOLS, *FILE_TOOLS]),
    ),
    Client(
        "codex",
        "Codex",
        ("CODEX_HOME", ".codex"),
        {"user": "hooks.json", "project": ".codex/hooks.json"},
        "PreToolUse",
        {"type": "command", "timeout": TIMEOUT, "onFailure": "block"},
        matcher="Bash",
        after="Codex skips the hook until you trust it: start codex and open /hooks.",
    ),
    Client(
        "gemini",
        "Gemini CLI",
        ("GEMINI_CLI_HOME", ""),
        {"user": ".gemini/settings.json", "project": ".gemini/settings.json"},
        "BeforeTool",
        {"name": "safeshell", "type": "command", "timeout": TIMEOUT * 1000},
        matcher=f"^({'|'.join(PROTOCOLS['gemini'].tools)})$",
        after="Restart Gemini CLI.",
    ),
    Client(
        "cursor",
        "Cursor",
        ("", ".cursor"),
        {"user": "hooks.json", "project": ".cursor/hooks.json"},
        "beforeShellExecution",
        {"timeout": TIMEOUT, "failClosed": True},
    ),
    Client(
        "copilot",
        "Copilot CLI",
        ("COPILOT_HOME", ".copilot"),
        {"user": "hooks/safeshell.json", "project": ".github/hooks/safeshell.json"},
        "preToolUse",
        {"type": "command", "timeoutSec": TIMEOUT},
        command_field="bash",
        after="Restart Copilot CLI.",
    ),
    Client(
        "opencode",
        "OpenCode",
        ("XDG_CONFIG_HOME", ".config"),
        {"user": "opencode/plugins/safeshell.js", "project": ".opencode/plugins/safeshell.js"},
        after="Restart OpenCode.",
    ),
)
CLIENTS = {client.name: client for client in _CLIENTS}


def claude_state() -> Path:
    """The file in which Claude Code lists MCP servers."""
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")
