"""All that we know about each coding agent, in one record apiece.

To add a client, add a `Client` to `RECORDS`. It is then installed, examined, answered and protected.
"""

from __future__ import annotations

from safeshell.known.client_record import (
    DECISION,
    NAME,
    REASON,
    TIMEOUT,
    Client,
    Entry,
    Folder,
    Later,
    Managed,
    Protocol,
    Replacement,
    Script,
    Search,
    Servers,
    Switches,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.client_record import Json, Moment


def _context(event: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": REASON}}


def _later(name: str, moment: Moment, replacement: Replacement | None = None) -> Later:
    """An event that is answered in Claude Code's way, which Codex and Gemini follow."""
    return Later(name, moment, {"systemMessage": REASON, **_context(name)}, replacement)


PERMISSION: Json = {"permissionDecision": DECISION, "permissionDecisionReason": REASON}
CLAUDE_REPLY: Json = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **PERMISSION}}
CLAUDE_FIELDS: Json = {"type": "command", "timeout": TIMEOUT, "onFailure": "block"}
CLAUDE_ENTRY_TYPES = {"command": "command", "http": "url", "mcp_tool": "tool", "prompt": "prompt", "agent": "prompt"}
CLAUDE_PLUGIN = "safeshell@safeshell"
CLAUDE_PLUGIN_LIST = "plugins/installed_plugins.json"  # in the user's folder
CURSOR_REPLY: Json = {"permission": DECISION, "user_message": REASON, "agent_message": REASON}
MCP_TOOLS = "mcp__.*"
COPILOT_CONTEXT: Json = {"additionalContext": REASON}
COPILOT_NOTICE: Json = {"systemMessage": REASON, **COPILOT_CONTEXT}
CLAUDE_OUTPUT = Replacement({"hookSpecificOutput": {"updatedToolOutput": DECISION}})
CODEX_OUTPUT = Replacement({"decision": "block", "reason": REASON}, texts=("content", "text"))
GEMINI_OUTPUT = Replacement({"decision": "deny", "reason": REASON}, texts=("llmContent", "text"))
COPILOT_OUTPUT = Replacement(
    {"modifiedResult": {"resultType": "success", "textResultForLlm": REASON}},
    fields=("toolResult", "tool_result"),
    texts=("textResultForLlm", "text_result_for_llm"),
)
COPILOT_PROTOCOL = Protocol(
    reply=PERMISSION | CLAUDE_REPLY,  # both, so that mistaking an event of Claude Code's for Copilot's does no harm
    tools={
        "bash": "Bash",
        "powershell": "PowerShell",
        "view": "Read",
        "create": "Write",
        "edit": "Edit",
        "grep": "Grep",
        "rg": "Grep",
        "apply_patch": "Patch",
    },
    fields={"toolName": "tool_name", "toolArgs": "tool_input", "sessionId": "session_id"},
    arguments={"path": "file_path", "file_text": "content", "old_str": "old_string", "new_str": "new_string"},
    search=Search({"paths": "path"}, shows_lines=False),
    asks=True,
    notice_line={"type": "progress", "message": REASON},
    drops_errors=True,
    context=COPILOT_CONTEXT,
    detaching={"mode": "async"},
    later=(
        Later("postToolUse", "after", COPILOT_NOTICE, COPILOT_OUTPUT),
        Later("postToolUseFailure", "after", COPILOT_NOTICE),
        Later("userPromptSubmitted", "prompt", COPILOT_NOTICE),
    ),
)


def _cursor(*, asks: bool, needs_reply: bool) -> Protocol:
    """Of its events before a call, only those for the shell and for MCP can ask, and only `preToolUse` has an id."""
    return Protocol(
        reply=CURSOR_REPLY,
        tools={"": "Bash", "Shell": "Bash"},
        fields={"conversation_id": "session_id", "generation_id": "prompt_id"},
        arguments={"working_directory": "cwd", "path": "file_path", "target_file": "file_path", "contents": "content"},
        search=Search({}, shows_lines=True),
        has_call_ids=False,
        later=(Later("postToolUse", "after", {"additional_context": REASON}),),
        asks=asks,
        notice="user_message",
        needs_reply=needs_reply,
    )


CURSOR_FIELDS: Json = {"timeout": TIMEOUT, "failClosed": True}

CLAUDE = Client(
    "claude",
    "Claude Code",
    folder=Folder(".claude", "CLAUDE_CONFIG_DIR"),
    files={"user": "settings.json", "project": ".claude/settings.json", "local": ".claude/settings.local.json"},
    hook=Entry("PreToolUse", CLAUDE_FIELDS, takes_args=True, matcher="^({tools})$"),
    protocol=Protocol(
        reply=CLAUDE_REPLY,
        tools={
            "Bash": "Bash",
            "PowerShell": "PowerShell",
            "Monitor": "Monitor",
            "Read": "Read",
            "Grep": "Grep",
            "Write": "Write",
            "Edit": "Edit",
            "NotebookEdit": "NotebookEdit",
        },
        other_tools=("ExitWorktree", "Skill", MCP_TOOLS),
        asks=True,
        approves=True,
        runs_powershell=False,
        rewrite={"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": DECISION}},
        context=_context("PreToolUse"),
        later=(
            _later("PostToolUse", "after", CLAUDE_OUTPUT),
            _later("PostToolUseFailure", "after"),
            _later("UserPromptSubmit", "prompt"),
        ),
        fails_by_status=True,
        own_prompts=("<task-notification>",),
        task_field="backgroundTaskId",
    ),
    switches=Switches(
        settings={"disableAllHooks": True, "allowManagedHooksOnly": True},
        variables=("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"),
        wrappers=("CLAUDE_CODE_SHELL_PREFIX",),
        arguments=("--bare", "--safe-mode"),
        setting_types={
            str: "model apiKeyHelper outputStyle language agent",
            dict: "env permissions hooks sandbox statusLine enabledPlugins attribution",
            bool: "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled",
            int: "cleanupPeriodDays",
            list: "enabledMcpjsonServers disabledMcpjsonServers",
        },
        entry_types=CLAUDE_ENTRY_TYPES,
    ),
    other_user_files=(CLAUDE_PLUGIN_LIST,),
    managed_files=(
        "/etc/claude-code/managed-settings.json",
        "/Library/Application Support/ClaudeCode/managed-settings.json",
    ),
    server_file="remote-settings.json",
    managed=Managed(
        "/etc/claude-code",
        "managed-settings.d/safeshell.json",
        mac_folder="/Library/Application Support/ClaudeCode",
        windows_folder="C:/Program Files/ClaudeCode",
        withstands=("disableAllHooks", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"),
        only_setting="allowManagedHooksOnly",
    ),
    core_tools=("Bash", "Monitor", "Read", "Grep", "Write", "Edit", "NotebookEdit"),
    programs=("claude", "claude-code"),
    package="@anthropic-ai/claude-code",
    session_variable="CLAUDE_CODE_SESSION_ID",
    notes=("plans/", "todos/", "tasks/", "teams/", "projects/*/memory/", "CLAUDE.md"),
    credentials=("/.claude/.credentials.json",),
    token_commands=("setup-token",),
    project_variable="CLAUDE_PROJECT_DIR",
    env_setting="env",
    directories_setting="permissions.additionalDirectories",
    plugin_folders=("plugins/cache/safeshell", "plugins/marketplaces/safeshell"),
    servers=Servers(Folder("", "CLAUDE_CONFIG_DIR"), ".claude.json", ".mcp.json"),
)

RECORDS = (
    CLAUDE,
    Client(
        "codex",
        "Codex",
        folder=Folder(".codex", "CODEX_HOME"),
        files={"user": "hooks.json", "project": ".codex/hooks.json"},
        hook=Entry("PreToolUse", CLAUDE_FIELDS, matcher="^({tools})$"),
        protocol=Protocol(
            reply=CLAUDE_REPLY,
            tools={"Bash": "Bash", "apply_patch": "Patch"},
            other_tools=(MCP_TOOLS,),
            starts_in_project=True,
            types_unseen=True,
            context=_context("PreToolUse"),
            fields={"turn_id": "prompt_id"},
            arguments={"workdir": "cwd"},
            later=(_later("PostToolUse", "after", CODEX_OUTPUT), _later("UserPromptSubmit", "prompt")),
        ),
        after_install="Codex skips the hook until you trust it: start codex and open /hooks.",
        switches=Switches(
            settings={"features.hooks": False, "features.codex_hooks": False},
            arguments=(
                "--disable=hooks|--disable=codex_hooks",
                "features disable hooks",
                "--config=hooks.state*",
                "... hooks.state*",
            ),
            trust="hooks.state",
            entry_types=CLAUDE_ENTRY_TYPES,
        ),
        other_user_files=("config.toml",),
        other_project_files=(".codex/config.toml",),
        managed_files=("/etc/codex/config.toml", "/etc/codex/managed_config.toml"),
        managed=Managed(
            "/etc/codex",
            "hooks.json",
            lock="features.hooks",
            lock_file="requirements.toml",
            withstands=("features.hooks", "features.codex_hooks"),
        ),
        core_tools=("Bash",),
        programs=("codex",),
        package="@openai/codex",
        session_variable="CODEX_THREAD_ID",
        notes=("AGENTS.md",),
        credentials=("/.codex/auth.json",),
    ),
    Client(
        "gemini",
        "Gemini CLI",
        folder=Folder(".gemini", "GEMINI_CLI_HOME", below=".gemini"),
        files={"user": "settings.json", "project": ".gemini/settings.json"},
        hook=Entry("BeforeTool", {"name": NAME, "type": "command", "timeout": TIMEOUT * 1000}, matcher="^({tools})$"),
        # It has an undocumented "ask", but with nobody there it waits for ever, and its events don't say when that is.
        protocol=Protocol(
            reply={"decision": DECISION, "reason": REASON},
            tools={
                "run_shell_command": "Bash",
                "read_file": "Read",
                "write_file": "Write",
                "replace": "Edit",
                "grep_search": "Grep",
            },
            other_tools=("mcp_.*",),
            search=Search({"dir_path": "path", "include_pattern": "glob"}, shows_lines=True),
            arguments={"dir_path": "cwd", "allow_multiple": "replace_all"},
            later=(_later("AfterTool", "after", GEMINI_OUTPUT), _later("BeforeAgent", "prompt")),
            detaching={"is_background": True},
        ),
        after_install="Restart Gemini CLI.",
        switches=Switches(
            settings={"hooksConfig.enabled": False, "hooksConfig.disabled": NAME},
            moving_variables=("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"),
            arguments=("hooks disable*",),
        ),
        managed=Managed(
            "/etc/gemini-cli",
            "settings.json",
            mac_folder="/Library/Application Support/GeminiCli",
            lock="hooksConfig.enabled",
            withstands=("hooksConfig.enabled",),
            needs_root=True,
        ),
        core_tools=("run_shell_command", "read_file", "write_file", "replace"),
        programs=("gemini", "gemini-cli"),
        package="@google/gemini-cli",
        notes=("GEMINI.md",),
        credentials=("/.gemini/oauth_creds.json",),
        env_files=(".env", ".gemini/.env"),
    ),
    Client(
        "cursor",
        "Cursor",
        folder=Folder(".cursor"),
        files={"user": "hooks.json", "project": ".cursor/hooks.json"},
        hook=Entry("beforeShellExecution", CURSOR_FIELDS, header={"version": 1}),
        protocol=_cursor(asks=True, needs_reply=True),
        other_hooks=(
            (Entry("beforeMCPExecution", CURSOR_FIELDS), _cursor(asks=True, needs_reply=True)),
            (
                Entry("preToolUse", CURSOR_FIELDS | {"matcher": "Read|Grep|Write|Delete"}),
                _cursor(asks=False, needs_reply=True),
            ),
        ),
        managed=Managed("/etc/cursor", "hooks.json", mac_folder="/Library/Application Support/Cursor"),
        runs_on_windows=False,
        as_claude={"cursor_version": _cursor(asks=False, needs_reply=False)},
    ),
    Client(
        "copilot",
        "Copilot CLI",
        folder=Folder(".copilot", "COPILOT_HOME"),
        files={"user": "hooks/safeshell.json", "project": ".github/hooks/safeshell.json"},
        hook=Entry(
            "preToolUse",
            {"type": "command", "timeoutSec": TIMEOUT},
            command_field="bash",
            windows_field="powershell",
            header={"version": 1},
        ),
        protocol=COPILOT_PROTOCOL,
        after_install="Restart Copilot CLI.",
        switches=Switches(settings={"disableAllHooks": True}),
        other_user_files=("settings.json", "config.json"),
        other_project_files=(
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
            ".claude/settings.json",
            ".claude/settings.local.json",
        ),
        managed=Managed(
            "/etc/github-copilot", "policy.d/safeshell.json", withstands=("disableAllHooks",), needs_root=True
        ),
        package="@github/copilot",
        as_claude={"timestamp": COPILOT_PROTOCOL},
    ),
    Client(
        "opencode",
        "OpenCode",
        folder=Folder(".config/opencode", "XDG_CONFIG_HOME", below="opencode"),
        files={"user": "plugins/safeshell.js", "project": ".opencode/plugins/safeshell.js"},
        hook=Script("opencode.js", earlier=("208fdf072b139c9b7f3990a3fbd5c2baa4f50c9c4c0adc5e90b32bb703f7d349",)),
        protocol=Protocol(
            reply=CLAUDE_REPLY,
            tools={
                "bash": "Bash",
                "read": "Read",
                "write": "Write",
                "edit": "Edit",
                "grep": "Grep",
                "apply_patch": "Patch",
            },
            other_tools=(".*_.*",),  # An MCP tool is SERVER_TOOL.
            search=Search({"include": "glob"}, shows_lines=True),
            context=_context("PreToolUse"),
            later=(_later("tool.execute.after", "after", CLAUDE_OUTPUT), _later("chat.message", "prompt")),
            arguments={
                "workdir": "cwd",
                "patchText": "command",
                "filePath": "file_path",
                "oldString": "old_string",
                "newString": "new_string",
                "replaceAll": "replace_all",
            },
        ),
        after_install="Restart OpenCode.",
        runs_on_windows=False,
        switches=Switches(
            variables=("OPENCODE_PURE", "OPENCODE_TEST_MANAGED_CONFIG_DIR"),
            project_variables=("OPENCODE_DISABLE_PROJECT_CONFIG",),
            arguments=("--pure",),
        ),
        managed=Managed(
            "/etc/opencode",
            "safeshell.js",
            mac_folder="/Library/Application Support/opencode",
            listing="opencode.json",
        ),
        core_tools=("bash", "read", "write", "edit"),
        programs=("opencode",),
        credentials=("/opencode/auth.json",),
    ),
)
CLIENTS = {client.name: client for client in RECORDS}
