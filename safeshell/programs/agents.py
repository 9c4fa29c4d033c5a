"""safeshell's own command, and the coding agents whose hooks it is one of."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.programs import program
from safeshell.programs.cues import is_cued
from safeshell.world.effects import Act, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Each agent, with the cues on which it starts without the user's hooks, and the variables that have the same result.
AGENTS = {
    "claude claude-code": ("--bare --safe-mode", "CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE"),
    "codex": ("--disable+hooks --disable+codex_hooks --disable=hooks features+disable+hooks", "CODEX_HOME"),
    "gemini gemini-cli": ("hooks+disable*", "GEMINI_CLI_HOME"),
    "opencode": ("--pure", "XDG_CONFIG_HOME OPENCODE_PURE"),
}
OFF_SETTINGS = ("disableAllHooks:true", "features.hooks=false", "features.codex_hooks=false", "@safeshell:false")
MANAGING = ("plugin", "plugins", "mcp", "config", "extensions", "auth", "login", "doctor", "update", "install")


@program("safeshell", "--agent|--scope|--cwd|--profile|--parser|--config=")
def safeshell(call: Call) -> Effects:
    verb = call.operand(0)
    if call.has("-h", "--dry-run", "--list"):
        return
    if verb in ("uninstall", "trust") or (verb == "undo" and call.has("--purge")):
        spoken = "undo --purge" if verb == "undo" else verb
        yield Act("guard.off", f"Runs safeshell {spoken}, which is for the user to do")
    elif verb == "undo":
        yield Act("guard.change", "Restores files from the guard's store")


@program(" ".join(AGENTS), "--settings= --setting-sources= -c=? --version|-v|-V|-h")
def agent(call: Call) -> Effects:
    cues, variables = next(entry for names, entry in AGENTS.items() if call.name in names.split())
    verb = call.operand(0)
    if verb == "setup-token":
        yield Print(unknown("$claude setup-token", SECRET))
    elif verb in MANAGING:
        removals = "disable+safeshell* uninstall+safeshell* remove+safeshell* rm+safeshell* disable+--all disable+-a"
        if is_cued(call, removals + " set+disableAllHooks+true"):
            yield Act("guard.off", f"Takes the guard out of {call.name}")
    elif not call.has("--version"):
        inherited, assigned = call.disk.host.environ, call.assigned()
        names = [name for name in (*variables.split(), "HOME") if assigned.get(name, "") not in ("", "0", "false")]
        moved = any(assigned[name] != inherited.get(name) for name in names)
        settings = [call.text(word) or word for word in call.values("--settings")]
        settings += [word for word in call.args if word.startswith(("features.", "--config=", "-cfeatures."))]
        bare = "".join("".join(settings).replace('"', "").split())
        skips_user = "user" not in call.value("--setting-sources", "user")
        if moved or skips_user or any(setting in bare for setting in OFF_SETTINGS) or is_cued(call, cues):
            yield Act("guard.off", f"Starts {call.name} without the guard's hook")
