"""Compares a client's settings before and after a change, to see whether the guard's hook would still run."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import DOWNLOADED, is_known, labels
from safeshell.base.paths import normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    from safeshell.host import Host
    from safeshell.known.rules import RuleId
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Effect

OFF = "disableAllHooks allowManagedHooksOnly CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE".split()
STEERING = """HOME PATH PYTHONPATH PYTHONHOME PYTHONPYCACHEPREFIX XDG_CONFIG_HOME XDG_STATE_HOME CLAUDE_CONFIG_DIR ENV
    BASH_ENV CLAUDE_PROJECT_DIR CLAUDE_CODE_SHELL_PREFIX LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES""".split()
# Claude Code drops a whole file in which a setting has the wrong type.
SETTING_TYPES = {
    str: "model apiKeyHelper outputStyle language agent",
    dict: "env permissions hooks sandbox statusLine enabledPlugins attribution",
    bool: "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled",
    int: "cleanupPeriodDays",
    list: "enabledMcpjsonServers disabledMcpjsonServers",
}
HOOK_TYPES = {"command": "command", "http": "url", "mcp_tool": "tool", "prompt": "prompt", "agent": "prompt"}
SCRIPTS = (".sh", ".py", ".js", ".mjs", ".ts")
SEPARATORS = str.maketrans(dict.fromkeys(";&|()", " ") | dict.fromkeys("\"'{}", ""))


def _parse(text: str) -> dict[str, Any]:
    try:
        return _table(jsontext.loads(text))
    except (ValueError, RecursionError):
        return {}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_hole(value: object) -> bool:
    return isinstance(value, str) and not is_known(value)


def _hooks(data: dict[str, Any]) -> Iterator[tuple[str, object, Any]]:
    """Each entry, after its event and its matcher."""
    for event, groups in _table(data.get("hooks")).items():
        for group in _list(groups):
            yield from ((event, _table(group).get("matcher"), one) for one in _list(_table(group).get("hooks", group)))


def _scripts(host: Host, entry: object) -> list[str]:
    """The scripts through which an entry reaches safeshell."""
    words = [_table(entry).get(key, "") for key in ("command", "bash")] + _list(_table(entry).get("args", []))
    text = " ".join(map(str, words)).translate(SEPARATORS).replace("~/", "$HOME/").replace("$HOME", host.home)
    paths = [normal(word.rpartition("_PROJECT_DIR/")[2], host.client_directory) for word in text.split()[:64]]
    heads = {path: host.read(path, 20_000) or "" for path in paths if not path.endswith("/safeshell/agents/launch.py")}
    mentioning = [path for path, head in heads.items() if "safeshell" in head]
    found = [path for path in mentioning if heads[path].startswith("#!") or path.endswith(SCRIPTS)]
    return found + [host.real(path) for path in found]


def scripts(host: Host, texts: Mapping[str, str]) -> list[str]:
    return [path for text in texts.values() for *_, entry in _hooks(_parse(text)) for path in _scripts(host, entry)]


def _entries(host: Host, data: dict[str, Any]) -> list[object]:
    """All that registers the guard: hook entries, the plugin and the resident server."""
    found: list[object] = [hook for hook in _hooks(data) if "safeshell" in str(hook[2]) or _scripts(host, hook[2])]
    for section in ("enabledPlugins", "plugins", "mcpServers"):
        found += [item for item in _table(data.get(section)).items() if item[0].startswith("safeshell") and item[1]]
    return found


def _switches(path: str, text: str) -> Iterator[tuple[RuleId, str, object]]:
    """The settings that turn the guard off or steer it from outside its entry, each with its rule and its value."""
    data = _parse(text)
    env, gemini = _table(data.get("env")), _table(data.get("hooksConfig"))
    for name, value in (data | env).items():
        if name in OFF and value not in (False, None, "", "0", "false"):
            yield "guard.off", name, True
        elif name in STEERING or (name in ("env", "hooks", "enabledPlugins") and _is_hole(value)):
            yield "guard.change", name, value
    for name, value in _table(data.get("enabledPlugins")).items():
        if name.startswith("safeshell") and not value:
            yield "guard.off", name, value
    if gemini.get("enabled") is False or "safeshell" in _list(gemini.get("disabled")):
        yield "guard.off", "hooksConfig", gemini
    if path.endswith("/.mcp.json") and "safeshell" in _table(data.get("mcpServers")):
        yield "guard.off", "a server in place of the guard's", data["mcpServers"]["safeshell"]
    if {"hooks=false", "codex_hooks=false", "features.hooks=false"} & set(text.replace(" ", "").splitlines()):
        yield "guard.off", "features.hooks", False
    for hook in _hooks(data):
        if "PermissionRequest" in hook:  # Such a hook can answer the guard's questions in the user's place.
            yield "guard.change", "a PermissionRequest hook", hook


def _is_valid(data: dict[str, Any]) -> bool:
    values = [(data[name], kind) for kind, names in SETTING_TYPES.items() for name in names.split() if name in data]
    entries = [_table(entry) for event, _, entry in _hooks(data) if event == "PreToolUse" and not _is_hole(entry)]
    are_complete = all(HOOK_TYPES.get(str(entry.get("type"))) in entry for entry in entries)
    return are_complete and all(isinstance(value, kind) or _is_hole(value) for value, kind in values)


def review(judge: Judge, effect: Effect, path: str, text: str | None) -> bool:
    """Judges a settings file that would hold `text`. False if it is an ordinary file, before and after."""
    if text is None:
        return False
    host, name = judge.host, [judge.zones.name(path)]
    old = host.read(path) or ""
    before, after = _parse(old), _parse(text)
    entries, kept = _entries(host, before), _entries(host, after)
    known = list(_switches(path, old))
    gained = [switch for switch in _switches(path, text) if switch not in known]
    is_unseen = not is_known(text) and not after
    if gained:
        rule, setting, _ = max(gained, key=lambda switch: switch[0] == "guard.off")
        judge.flag(rule, effect, f"Sets {setting}, which can turn the guard off", name)
    elif is_unseen and any(word in source for word in OFF for source in effect.at.frame.sources):
        judge.flag("guard.change", effect, "May turn hooks off", name)
    elif not entries and not labels(text, DOWNLOADED):
        return False
    elif is_unseen or (not kept and any(_is_hole(entry) for *_, entry in _hooks(after))):
        judge.flag("guard.change", effect, "Changes the hook's settings in a way that can't be worked out", name)
    elif not kept:
        judge.flag("guard.off", effect, "Takes away the guard's hook", name)
    elif _is_valid(before) and not _is_valid(after):
        judge.flag("guard.off", effect, "Makes the settings invalid, so that the client drops the guard's hook", name)
    elif any(entry not in kept for entry in entries):
        judge.flag("guard.change", effect, "Changes the guard's hook entry", name)
    return True
