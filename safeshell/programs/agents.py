"""safeshell's own command, and the coding agents whose hooks it is one of."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.known import switches
from safeshell.known.clients import CLAUDE_PLUGIN, RECORDS
from safeshell.programs import program
from safeshell.programs.tables import Table
from safeshell.world.effects import Act, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.known.client_record import Client
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CLIENT_OF = {name: client for client in RECORDS for name in client.programs}
# Subcommands that start no session, and the words with which they take the guard out.
MANAGING = ("plugin", "plugins", "mcp", "config", "extensions", "auth", "login", "doctor", "update", "install")
REMOVALS = ("... disable|uninstall|remove|rm ... safeshell*", "... disable -a|--all")
USERS_OWN = ("uninstall", "trust", "allow", "pause", "resume")  # of our subcommands
OWN_NAMES = "safeshell safeshell-guard safeshell.__main__"  # as a command, a distribution and a module
# These show the variables and headers of MCP servers unmasked, and that is where their keys are.
SERVER_ROWS = """
    claude mcp get * unless -h
    codex mcp get|list --json
"""
SHOWS_SERVERS = Table(SERVER_ROWS)


@program(
    OWN_NAMES,
    """--agent|--scope|--cwd|--profile|--parser|--config= --to= --since= --for= --revoke=
    -h --dry-run --list --purge --diff --session -y|--yes --all""",
)
def safeshell(call: Call) -> Effects:
    verb = call.operand(0)
    if call.has("-h") or (verb == "uninstall" and call.has("--dry-run")):
        return
    only_lists = verb == "allow" and call.has("--list") and not call.has("--revoke")
    if (verb in USERS_OWN and not only_lists) or (verb == "undo" and call.has("--purge")):
        spoken = "undo --purge" if verb == "undo" else verb
        yield Act("guard.off", f"Runs safeshell {spoken}, which is for the user to do")
    elif verb == "install" and not call.has("--dry-run") and _has_other_path(call):
        yield Act("guard.change", "Runs safeshell install with another PATH, which chooses the git that the guard runs")
    elif verb == "redo":
        yield Act("guard.change", "Takes back an undo, which replaces or removes the files that it brought back")
    elif verb == "undo" and not call.has("--list"):
        from safeshell.programs.undoing import objection_to  # lazy

        if objection := objection_to(call):
            yield Act("guard.change", objection)


def _has_other_path(call: Call) -> bool:
    return call.environment().get("PATH") != call.disk.host.environ.get("PATH")


@program(" ".join(CLIENT_OF), "--settings= --setting-sources= --disable= -c=? --version|-v|-V|-h")
def agent(call: Call) -> Effects:
    client = CLIENT_OF[call.name]
    verb = call.operand(0)
    if verb in client.token_commands or (verb == "mcp" and SHOWS_SERVERS.matches(call)):
        yield Print(unknown(f"${client.name} {verb}", SECRET))
    elif verb in MANAGING:
        settings = [f"... set ... {key} {str(off).lower()}" for key, off in client.switches.settings.items()]
        if _fits_any(call, [*REMOVALS, *settings]):
            yield Act("guard.off", f"Takes the guard out of {call.name}")
    elif call.operand(1).startswith("disable") and _fits_any(call, client.switches.arguments):
        yield Act("guard.off", f"Turns off the hooks of {call.name}, and the guard with them")
    elif not call.has("--version") and _starts_unguarded(call, client):
        yield Act("guard.off", f"Starts {call.name} without the guard's hook")


def _starts_unguarded(call: Call, client: Client) -> bool:
    return (
        _fits_any(call, client.switches.arguments)
        or "user" not in call.value("--setting-sources", "user")
        or _has_other_variables(call, client)
        or _has_off_setting(call, client)
    )


def _fits_any(call: Call, rows: Sequence[str]) -> bool:
    """Whether the call fits one of the rows, which leave out the program's name."""
    return any(Table(f"{call.name} {row}", lenient=True).matches(call) for row in rows)


def _has_other_variables(call: Call, client: Client) -> bool:
    """Whether the command points the client at another folder, or sets a variable that turns hooks off."""
    inherited, assigned = call.disk.host.environ, call.assigned()
    names = ("HOME", client.folder.variable, *client.switches.variables, *client.switches.moving_variables)
    return any(switches.is_on(assigned.get(name)) and assigned[name] != inherited.get(name) for name in names)


def _has_off_setting(call: Call, client: Client) -> bool:
    """Settings come as JSON or a file after `--settings`, or as a line of TOML after `-c`."""
    for word in call.values("--settings"):
        text = call.text(word) or word
        if switches.off_settings(client, text) or f"{CLAUDE_PLUGIN}:false" in "".join(text.replace('"', "").split()):
            return True
    tables = tuple(key.partition(".")[0] for key in client.switches.settings)
    lines = [word.removeprefix("--config=").removeprefix("-c") for word in call.args]
    return any(switches.off_settings(client, line, is_toml=True) for line in lines if line.startswith(tables))
