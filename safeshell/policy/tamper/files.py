"""Judges changes to the guard's own files. Every changed path comes here, so the settings are parsed elsewhere."""

from __future__ import annotations

from stat import S_IXUSR

from safeshell.base.holes import UNREAD
from safeshell.base.paths import basename, normal, parent, relative, within
from safeshell.config import MANAGED_FILE, PROJECT_FILE
from safeshell.host import ForbiddenError, locations
from safeshell.host.locations import PACKAGE, PYTHON
from safeshell.host.moves import possible_moves
from safeshell.known.client_record import NAME, Script
from safeshell.known.clients import RECORDS
from safeshell.world.effects import Copy, Delete, Link, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from safeshell.host import Host
    from safeshell.known.client_record import Client, Folder, Managed
    from safeshell.known.rules import RuleId
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnPath
    from safeshell.world.git_effects import OnFiles

IN_HOME = (
    locations.HOOK_LINK,
    ".local/bin/safeshell",
    ".local/share/pipx/venvs/safeshell-guard",
    ".local/pipx/venvs/safeshell-guard",
    ".local/share/uv/tools/safeshell-guard",
    # On Windows.
    locations.HOOK_LINK + ".exe",
    ".local/bin/safeshell.exe",
    "pipx/venvs/safeshell-guard",
    "AppData/Local/pipx/pipx/venvs/safeshell-guard",
    "AppData/Roaming/uv/tools/safeshell-guard",
)
BESIDE_PYTHON = ("python", "safeshell-hook", "safeshell-hook.exe", "../pyvenv.cfg")
INSTALLED = ("-packages/safeshell/", "-packages/safeshell_guard", "/bin/safeshell/", "/bin/safeshell-hook/")


class Belongings:
    """Where the guard's files are, whether or not they exist."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._moves = possible_moves(host)
        # Started in the home, a client takes that for its project.
        self._roots = {host.home, host.project, host.real(host.client_directory)} - {""}
        self.own = _code_and_state(host)  # Any change to these turns the guard off.
        self.config = _configuration(host)
        self.settings: dict[str, list[Client]] = {}  # judged by their content, for each client that reads them
        self.texts: dict[str, str] = {}  # of the settings that exist, and may hold a hook entry
        self.hook_scripts: list[str] = []  # installed for the clients that take the hook as a script
        self.managed: set[str] = set()  # the settings that are the machine's, and so the system's business too
        for client in RECORDS:
            self._add_client(client)

    def _add_client(self, client: Client) -> None:
        host = self._host
        folders = self._places(client.folder)
        hook_files = _each_in(folders, [client.files["user"]]) + _each_in(self._roots, client.project_files)
        settings = _each_in(folders, client.other_user_files) + _each_in(self._roots, client.other_project_files)
        self.own += _each_in(folders, client.plugin_folders)
        if isinstance(client.hook, Script):
            installed = [host.real(path) for path in hook_files if host.may_exist(path)]
            self.hook_scripts += installed
            self.own += hook_files + installed
        else:
            settings += hook_files
        for path in settings:
            self._add_with_text(path, client)
        if servers := client.servers:  # These can be large and hold no entry, so they are read only when changed.
            for path in _each_in(self._places(servers.folder), [servers.user_file]):
                self._add_settings(path, client)
            self._add_settings(f"{host.project}/{servers.project_file}", client)

    def add_managed(self, path: str) -> None:
        """Takes in the machine's files that a change to `path` may touch. Few calls go near them."""
        if _overlap(path, parent(MANAGED_FILE)):
            self.own.append(self._host.real(parent(MANAGED_FILE)))
        for client in RECORDS:
            files = [file for file in client.managed_files if _overlap(path, file)]
            if managed := client.managed:
                for folder in (managed.folder, managed.mac_folder):
                    files += self._managed_in(folder, managed, path) if _overlap(path, folder) else []
            for file in files:
                if file.endswith(".js"):
                    self.own.append(self._host.real(file))
                else:
                    self._add_with_text(self._host.real(file), client)
                    self.managed.add(self._host.real(file))

    def _managed_in(self, folder: str, managed: Managed, path: str) -> list[str]:
        files = [f"{folder}/{name}" for name in (managed.file, managed.lock_file, managed.listing) if name]
        if not managed.has_drop_ins:
            return files
        drop_ins = self._host.real(parent(f"{folder}/{managed.file}"))
        names = list(self._host.entries(drop_ins))
        changed = [path] if parent(path) == drop_ins else []
        return files + [file for file in _each_in([drop_ins], names) + changed if file.endswith(".json")]

    def _add_with_text(self, path: str, client: Client) -> None:
        self._add_settings(path, client)
        if self._host.may_exist(path) and path not in self.texts:
            self.texts[path] = _settings_text(self._host, path)

    def _places(self, folder: Folder) -> list[str]:
        """Everywhere that a client's folder may be, as spelled and with its links followed."""
        host = self._host
        places = [folder.path(host.home, moved_to) for moved_to in ("", *self._moves.get(folder.variable, ()))]
        return list(dict.fromkeys(places + [host.real(place) for place in places if host.may_exist(place)]))

    def _add_settings(self, path: str, client: Client) -> None:
        spellings = [path, self._host.real(path)] if self._host.may_exist(path) else [path]
        for spelling in spellings:
            readers = self.settings.setdefault(spelling, [])
            if client not in readers:
                readers.append(client)

    def may_include(self, path: str) -> bool:
        """A quick test, which nearly every path fails."""
        name = basename(path)
        is_named = any(name in text for text in self.texts.values())  # Perhaps a script that a hook entry runs.
        return (
            is_named or NAME in path or any(one.startswith(path) for one in (*self.own, *self.settings, *self.config))
        )


def _settings_text(host: Host, path: str) -> str:
    """A closed file is a hole, so that it stands in the way of changes to itself alone."""
    try:
        return host.read(path) or ""
    except ForbiddenError:
        return UNREAD


def _overlap(path: str, place: str) -> bool:
    """Whether one holds the other. On macOS, /etc is a link into /private."""
    return any(within(path, one) or within(one, path) for one in (place, f"/private{place}"))


def _each_in(folders: Iterable[str], files: Sequence[str]) -> list[str]:
    return [f"{folder}/{file}" for folder in folders for file in files]


def _code_and_state(host: Host) -> list[str]:
    paths = [f"{host.home}/{name}" for name in IN_HOME]
    paths += [host.real(locations.state_dir(host)), PYTHON]
    paths += [normal(name, parent(PYTHON)) for name in BESIDE_PYTHON]
    is_being_developed = "-packages/" not in PACKAGE and host.project and within(PACKAGE, host.project)
    return paths if is_being_developed else [*paths, PACKAGE]


def _configuration(host: Host) -> list[str]:
    folder = locations.config_dir(host)
    project_file = f"{host.project}/{PROJECT_FILE}"
    return [folder, project_file, host.real(folder + "/config.toml"), host.real(project_file)]


def _belongings(judge: Judge) -> Belongings:
    if judge.belongings is None:
        judge.belongings = Belongings(judge.host)
    return judge.belongings


def review(judge: Judge, effect: OnPath, path: str) -> bool:
    """True if `path` is the guard's business, and has been judged here."""
    ours = _belongings(judge)
    ours.add_managed(path)
    if not ours.may_include(path) or _is_harmless(judge, effect, path):
        return False
    from safeshell.policy.tamper import settings  # lazy

    own = ours.own + settings.scripts(judge.host, ours.texts.values())
    if _is_other_installation(judge, path):
        own.append(path)
    for one in own:
        if _touches(judge, effect, path, one):
            judge.flag("guard.off", effect, "Changes the guard's code or state", [judge.zones.name(one)])
            return True
    if any(_touches(judge, effect, path, one) for one in ours.config):
        allows_a_rule = '"allow"' in (_result(effect, path) or "").replace("'", '"')
        rule: RuleId = "guard.off" if allows_a_rule else "guard.change"
        judge.flag(rule, effect, "Changes the guard's configuration", [judge.zones.name(path)])
        return True
    is_judged = False
    for file, clients in ours.settings.items():
        if within(file, path) and (text := _result(effect, file)) is not None:
            is_judged |= settings.review(judge, effect, file, text, clients) and file not in ours.managed
    return is_judged


def review_checkout(judge: Judge, effect: OnFiles) -> None:
    """Judges a git step that replaces a file with our hook in it by a committed version, or takes it away."""
    ours = _belongings(judge)
    for path, old in ours.texts.items():
        if within(path, effect.root) and _may_hook(old) and (text := _after_checkout(effect, path)) is not None:
            from safeshell.policy.tamper import settings  # lazy

            settings.review(judge, effect, path, text, ours.settings[path])
    for path in ours.hook_scripts:
        if within(path, effect.root) and _after_checkout(effect, path) not in (None, judge.host.read(path)):
            judge.flag("guard.off", effect, "Changes the guard's code or state", [judge.zones.name(path)])


def _after_checkout(effect: OnFiles, path: str) -> str | None:
    """What a git step leaves in a file: "" if nothing, and None if it leaves the file alone."""
    from safeshell.losses.git import repository_at  # lazy
    from safeshell.world.pathspecs import Selector  # lazy

    repository = repository_at(effect)
    held = {kind for entry, kinds in repository.work().items() if within(path, entry.rstrip("/")) for kind in kinds}
    is_tracked = not held & {"untracked", "ignored"}
    loses_its_work = not held.isdisjoint(effect.takes)
    takes_committed_files = bool(effect.source) or effect.removes
    is_replaced = loses_its_work or (is_tracked and takes_committed_files)
    if not is_replaced or not Selector(effect)(path):
        return None
    if effect.removes:
        return ""
    blob = f"{effect.source or 'HEAD'}:{relative(path, effect.root)}"
    return repository.git.ask("cat-file", "blob", "--end-of-options", blob) or ""


def _may_hook(settings: str) -> bool:
    return NAME in settings or '"hooks"' in settings or settings == UNREAD


def _is_other_installation(judge: Judge, path: str) -> bool:
    """Whether a path is in a copy of the guard that an entry may run, as opposed to a project's or a scratch one."""
    is_installed = any(part in path + "/" for part in INSTALLED)
    return is_installed and not judge.zones.root_of(path) and not judge.zones.is_disposable(path)


def _is_harmless(judge: Judge, effect: OnPath, path: str) -> bool:
    """Whether the effect only deletes bytecode, or sets a mode that leaves the owner able to read and run."""
    if isinstance(effect, Permit):
        from safeshell.known.modes import granted  # lazy

        rights = granted(effect.mode)
        found = judge.host.stat(path)
        is_executable = found is not None and bool(found.st_mode & S_IXUSR)
        return not ("-ur" in rights or ("-ux" in rights and is_executable))
    return isinstance(effect, Delete) and "/__pycache__/" in path + "/"


def _touches(judge: Judge, effect: OnPath, path: str, one: str) -> bool:
    """Whether the effect changes `one`, something in it, or takes it away with a directory that holds it."""
    if within(path, one) or effect.spelled == one:
        deletes_nothing = isinstance(effect, Delete) and judge.zones.root_of(path) and not judge.host.kind(path)
        return not deletes_nothing
    return within(one, path) and isinstance(effect, Delete | Permit | Link) and bool(judge.host.kind(one))


def _result(effect: OnPath, file: str) -> str | None:
    """What the effect leaves in a file at or below its path: "" if nothing, and None if it leaves the file alone."""
    disk = effect.at.disk
    below = file[len(effect.path) :]
    if isinstance(effect, Write):
        if below:
            return None
        before = (disk.read(file) or "") if effect.mode == "append" else ""
        return before + (UNREAD if effect.text is None else effect.text)
    if isinstance(effect, Copy | Link):
        source = effect.source if isinstance(effect, Copy) else disk.resolve(effect.target, parent(effect.path))
        text = disk.read(source + below)
        return UNREAD if text is None and not below else text
    return ""
