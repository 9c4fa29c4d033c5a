"""Compares a client's settings before and after a change, to see whether the guard's hook would still run."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, is_known, labels
from safeshell.base.paths import normal
from safeshell.host import FileError
from safeshell.known import switches
from safeshell.known.client_record import NAME, Entry
from safeshell.known.clients import RECORDS
from safeshell.known.switches import as_list, as_table, is_hole, parse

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


class Hook:
    """An entry in a settings file, with what decides when it runs."""

    def __init__(self, event: str, matcher: object, entry: object) -> None:
        self.event = event
        self.matcher = matcher
        self.entry = entry

    @property
    def identity(self) -> object:
        return self.event, self.matcher, self.entry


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
    before, after = parse(old_text), parse(text)
    registered, kept = _registrations(host, before), _registrations(host, after)
    is_unseen = not is_known(text) and not after

    def flag(rule: RuleId, reason: str) -> None:
        judge.flag(rule, effect, reason, [judge.zones.name(path)])

    if lever := _worst_new_lever(clients, path, old_text, text):
        flag(lever.rule, f"Sets {lever.name}, which can turn the guard off")
    elif is_unseen and _names_a_switch(clients, effect.at.frame.sources):
        flag("guard.change", "May turn hooks off")
    elif not registered and not labels(text, DOWNLOADED):
        return False
    elif is_unseen or (not kept and any(is_hole(hook.entry) for hook in _hooks(after))):
        flag("guard.change", "Changes the hook's settings in a way that can't be worked out")
    elif not kept:
        flag("guard.off", "Takes away the guard's hook")
    elif any(_is_valid(client, before) and not _is_valid(client, after) for client in clients):
        flag("guard.off", "Makes the settings invalid, so that the client drops the guard's hook")
    elif any(registration not in kept for registration in registered):
        flag("guard.change", "Changes the guard's hook entry")
    return True


def scripts(host: Host, texts: Iterable[str]) -> list[str]:
    """The scripts through which the entries in these settings reach the guard."""
    return [path for text in texts for hook in _hooks(parse(text)) for path in _scripts_of(host, hook)]


def _hooks(settings: Json) -> Iterator[Hook]:
    for event, groups in as_table(settings.get("hooks")).items():
        for group in as_list(groups):
            for entry in as_list(as_table(group).get("hooks", group)):
                yield Hook(event, as_table(group).get("matcher"), entry)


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


def _registrations(host: Host, settings: Json) -> list[object]:
    """All that registers the guard, for comparing: hook entries, the plugin and the resident server."""
    found = [hook.identity for hook in _hooks(settings) if NAME in str(hook.entry) or any(_scripts_of(host, hook))]
    for section in REGISTRIES:
        listed = as_table(settings.get(section)).items()
        found += [(name, value) for name, value in listed if name.startswith(NAME) and value]
    return found


def _worst_new_lever(clients: Sequence[Client], path: str, old_text: str, text: str) -> Lever | None:
    old = [lever.identity for client in clients for lever in _levers(client, path, old_text)]
    new = [lever for client in clients for lever in _levers(client, path, text) if lever.identity not in old]
    return max(new, key=lambda lever: lever.rule == "guard.off", default=None)


def _levers(client: Client, path: str, text: str) -> Iterator[Lever]:
    for key in switches.off_settings(client, text, is_toml=path.endswith(".toml")):
        yield Lever("guard.off", key)
    settings = parse(text)
    for name, is_enabled in as_table(settings.get("enabledPlugins")).items():
        if name.startswith(NAME) and not is_enabled:
            yield Lever("guard.off", name)
    servers = as_table(settings.get("mcpServers"))
    if client.servers and path.endswith("/" + client.servers.project_file) and NAME in servers:
        yield Lever("guard.off", "a server in place of the guard's", servers[NAME])

    for name, value in switches.variables_in(client, settings).items():
        if name in STEERING:
            yield Lever("guard.change", name, value)
    tables = [key.partition(".")[0] for key in client.switches.settings]
    for section in ("hooks", "enabledPlugins", client.env_setting, *tables):
        if is_hole(settings.get(section)):
            yield Lever("guard.change", section, settings[section])
    for hook in _hooks(settings):
        if hook.event == "PermissionRequest":  # Such a hook can answer the guard's questions in the user's place.
            yield Lever("guard.change", "a PermissionRequest hook", hook.identity)


def _names_a_switch(clients: Sequence[Client], sources: Iterable[str]) -> bool:
    """Whether the code that writes an unseen file mentions every part of a switch's name."""
    names = [name for client in clients for name in (*client.switches.settings, *client.switches.variables)]
    return any(all(part in source for part in name.split(".")) for source in sources for name in names)


def _is_valid(client: Client, settings: Json) -> bool:
    return not any(switches.faults(client, settings))
