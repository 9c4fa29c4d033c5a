"""Compares a client's settings before and after a change, to see whether the guard's hook would still run."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, is_known, labels
from safeshell.base.paths import normal
from safeshell.host import FileError
from safeshell.host.locations import read_as_client
from safeshell.known import switches
from safeshell.known.client_record import NAME, Entry, setting_at
from safeshell.known.clients import RECORDS
from safeshell.known.switches import Hook, as_list, as_table, hooks_in, is_hole, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from safeshell.host import Host
    from safeshell.known.client_record import Client, Json
    from safeshell.known.rules import RuleId
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import Effect

# Variables that can choose the hook's code, configuration or state, or hide a client's files from it.
STEERING = {
    *"HOME PATH PYTHONPATH PYTHONHOME PYTHONPYCACHEPREFIX XDG_CONFIG_HOME XDG_STATE_HOME ENV BASH_ENV".split(),
    "USERPROFILE",
    *switches.LOADERS,
    *[client.folder.variable for client in RECORDS],
    *[client.project_variable for client in RECORDS],
    *[name for client in RECORDS for name in client.switches.wrappers],
} - {""}
COMMAND_FIELDS = {client.hook.command_field for client in RECORDS if isinstance(client.hook, Entry)}
REGISTRIES = ("enabledPlugins", "plugins", "mcpServers")  # the sections where our plugin or server is listed by name
SCRIPT_ENDS = (".sh", ".py", ".js", ".mjs", ".ts")
SCRIPT_WORDS = 64  # of an entry's command are tried as paths
SCRIPT_HEAD = 20_000  # bytes of each are searched for our name
INTO_WORDS = str.maketrans(dict.fromkeys(";&|()", " ") | dict.fromkeys("\"'{}", ""))


class Foothold:
    """Something that registers the guard. Without it the guard is off there, and with other `terms` it may be."""

    def __init__(self, name: object, terms: object = None) -> None:
        self.name = name
        self.identity = (name, terms)


class Lever:
    """A setting that turns the guard off, or steers it from outside its entry."""

    def __init__(self, rule: RuleId, name: str, value: object = None) -> None:
        self.rule: RuleId = rule
        self.name = name
        self.identity = (name, value)


def review(judge: Judge, effect: Effect, path: str, text: str, clients: Sequence[Client]) -> bool:
    """Judges a settings file that would hold `text`. False if it is an ordinary file, before and after."""
    host = judge.host
    old_text = host.read(path) or ""
    is_toml = path.endswith(".toml")
    before = parse(old_text, is_toml=is_toml)
    after = parse(text, is_toml=is_toml)
    registered = _footholds(host, clients, path, before)
    kept = _footholds(host, clients, path, after)
    is_any_lost = any(all(old.name != new.name for new in kept) for old in registered)
    is_unseen = not is_known(text) and not after

    def flag(rule: RuleId, reason: str) -> None:
        judge.flag(rule, effect, reason, [judge.zones.name(path)])

    if lever := _worst_new_lever(host, clients, path, old_text, text):
        flag(lever.rule, f"Sets {lever.name}, which can turn the guard off")
    elif is_unseen and _names_a_switch(clients, effect.at.frame.sources):
        flag("guard.change", "May turn hooks off")
    elif not registered and not labels(text, DOWNLOADED):
        return False
    elif is_unseen or ((is_any_lost or not kept) and any(is_hole(hook.entry) for hook in hooks_in(after))):
        flag("guard.change", "Changes the hook's settings in a way that can't be worked out")
    elif is_any_lost or not kept:
        flag("guard.off", "Takes away the guard's hook")
    elif any(_is_valid(client, before) and not _is_valid(client, after) for client in clients):
        flag("guard.off", "Makes the settings invalid, so that the client drops the guard's hook")
    elif any(all(old.identity != new.identity for new in kept) for old in registered):
        flag("guard.change", "Changes the guard's hook entry")
    return True


def scripts(host: Host, texts: Iterable[str]) -> list[str]:
    """The scripts through which the entries in these settings reach the guard."""
    return [path for text in texts for hook in hooks_in(parse(text)) for path in _scripts_of(host, hook)]


def _scripts_of(host: Host, hook: Hook) -> Iterator[str]:
    entry = as_table(hook.entry)
    parts = [entry.get(field, "") for field in COMMAND_FIELDS] + as_list(entry.get("args", []))
    command = " ".join(map(str, parts)).translate(INTO_WORDS).replace("~/", "$HOME/").replace("$HOME", host.home)
    for word in command.split()[:SCRIPT_WORDS]:
        _, _, in_project = word.rpartition("_PROJECT_DIR/")  # as in $CLAUDE_PROJECT_DIR/guard.sh
        path = normal(in_project, host.client_directory)
        if path.endswith("/safeshell/agents/launch.py"):
            continue  # It belongs to the package, which may be the project.
        if _may_run_guard(host, path):
            yield from (path, host.real(path))


def _may_run_guard(host: Host, path: str) -> bool:
    try:
        head = host.read(path, SCRIPT_HEAD) or ""
    except FileError:
        return not path.startswith("/dev/")
    return NAME in head and (head.startswith("#!") or path.endswith(SCRIPT_ENDS))


def _footholds(host: Host, clients: Sequence[Client], path: str, settings: Json) -> list[Foothold]:
    """Hook entries, the plugin, the resident server, and what a client needs besides in order to run an entry."""
    goes_by_position = any(client.switches.trust for client in clients)  # Moving an entry ends the trust in it.
    found = [
        Foothold(hook.event, (hook.identity, hook.position if goes_by_position else ""))
        for hook in hooks_in(settings)
        if _is_ours(host, hook)
    ]
    for section in REGISTRIES:
        listed = as_table(settings.get(section)).items()
        found += [Foothold(name, value) for name, value in listed if name.startswith(NAME) and value]
    found += [Foothold(plugin) for plugin in as_list(settings.get("plugin")) if NAME in str(plugin)]
    for client in clients:
        found += [Foothold((key, state.get("trusted_hash"))) for key, state in _our_trust(host, client, settings)]
        if client.switches.trust:
            found += _trusted_projects(host, client, settings)
        managed = client.managed
        if managed and managed.lock and managed.holds(path) and setting_at(settings, managed.lock) is True:
            found.append(Foothold(managed.lock))
    return found


def _is_ours(host: Host, hook: Hook) -> bool:
    is_entry = hook.event != "state"  # Codex keeps its trust beside the events.
    return is_entry and (NAME in str(hook.entry) or any(_scripts_of(host, hook)))


def _our_trust(host: Host, client: Client, settings: Json) -> Iterator[tuple[str, Json]]:
    """The rows of the client's table of trust that are about our entries, or may be."""
    table = as_table(setting_at(settings, client.switches.trust)) if client.switches.trust else {}
    for key, state in table.items():
        file, place = switches.split_trust_key(key)
        if not is_known(key) or any(hook.place == place for hook in _our_hooks_at(host, file)):
            yield key, as_table(state)


def _trusted_projects(host: Host, client: Client, settings: Json) -> Iterator[Foothold]:
    """Codex runs a project's entries only while it trusts the project."""
    for root, state in as_table(settings.get("projects")).items():
        is_trusted = as_table(state).get("trust_level") == "trusted"
        if is_trusted and is_known(root) and _our_hooks_at(host, f"{root}/{client.files['project']}"):
            yield Foothold(root)


def _our_hooks_at(host: Host, path: str) -> list[Hook]:
    text = read_as_client(host, path) if path.startswith("/") else ""
    return [hook for hook in hooks_in(parse(text, is_toml=path.endswith(".toml"))) if _is_ours(host, hook)]


def _worst_new_lever(host: Host, clients: Sequence[Client], path: str, old_text: str, text: str) -> Lever | None:
    old = [lever.identity for client in clients for lever in _levers(host, client, path, old_text)]
    new = [lever for client in clients for lever in _levers(host, client, path, text) if lever.identity not in old]
    return max(new, key=lambda lever: lever.rule == "guard.off", default=None)


def _levers(host: Host, client: Client, path: str, text: str) -> Iterator[Lever]:
    for key in switches.off_settings(client, text, is_toml=path.endswith(".toml")):
        yield Lever("guard.off", key)
    settings = parse(text, is_toml=path.endswith(".toml"))
    for key, state in _our_trust(host, client, settings):
        if state.get("enabled", True) is not True:
            yield Lever("guard.off", f"{client.switches.trust}.….enabled", key)
    for name, is_enabled in as_table(settings.get("enabledPlugins")).items():
        if name.startswith(NAME) and not is_enabled:
            yield Lever("guard.off", name)
    servers = as_table(settings.get("mcpServers"))
    if client.servers and path.endswith("/" + client.servers.project_file) and NAME in servers:
        yield Lever("guard.off", "a server in place of the guard's", servers[NAME])

    for name, value in switches.variables_in(client, settings).items():
        if name.upper() in STEERING:  # Windows ignores the case of a variable's name.
            yield Lever("guard.change", name, value)
    tables = [key.partition(".")[0] for key in client.switches.settings]
    for section in ("hooks", "enabledPlugins", client.env_setting, *tables):
        if is_hole(settings.get(section)):
            yield Lever("guard.change", section, settings[section])
    for hook in hooks_in(settings):
        if hook.event == "PermissionRequest":  # Such a hook can answer the guard's questions in the user's place.
            yield Lever("guard.change", "a PermissionRequest hook", hook.identity)


def _names_a_switch(clients: Sequence[Client], sources: Iterable[str]) -> bool:
    """Whether the code that writes an unseen file mentions every part of a switch's name."""
    names = [name for client in clients for name in (*client.switches.settings, *client.switches.variables)]
    return any(all(part in source for part in name.split(".")) for source in sources for name in names)


def _is_valid(client: Client, settings: Json) -> bool:
    return not any(switches.faults(client, settings))
