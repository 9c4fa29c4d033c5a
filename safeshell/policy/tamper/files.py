"""Judges changes to the guard's own files. Every changed path comes here, so the settings are parsed elsewhere."""

from __future__ import annotations

import sys

from safeshell.base.holes import UNREAD
from safeshell.base.paths import basename, normal, parent, relative, within
from safeshell.host import locations
from safeshell.world.effects import Copy, Delete, Link, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.known.rules import RuleId
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnPath
    from safeshell.world.git_effects import OnFiles

PACKAGE = parent(parent(parent(__file__)))
# Each client's folder, with the variable that moves the user's, and the files there that hold or disable hooks.
CLIENTS = {
    ".claude": ("CLAUDE_CONFIG_DIR", "settings.json settings.local.json plugins/installed_plugins.json"),
    ".codex": ("CODEX_HOME", "hooks.json config.toml"),
    ".gemini": ("", "settings.json"),
    ".cursor": ("", "hooks.json"),
    ".copilot": ("COPILOT_HOME", "hooks/safeshell.json settings.json config.json"),
    ".github": ("", "hooks/safeshell.json"),
}
IN_HOME = """.local/bin/safeshell .local/bin/safeshell-hook .local/share/pipx/venvs/safeshell-guard
    .local/pipx/venvs/safeshell-guard .local/share/uv/tools/safeshell-guard .claude/plugins/cache/safeshell
    .claude/plugins/marketplaces/safeshell .config/opencode/plugins/safeshell.js""".split()
INSTALLED = ("-packages/safeshell/", "-packages/safeshell_guard", "/bin/safeshell/", "/bin/safeshell-hook/")


class Belongings:
    """Where the guard's files are, whether or not they exist."""

    def __init__(self, host: Host) -> None:
        roots = {host.home, host.project, host.real(host.client_directory)} - {""}
        settings = [f"{host.environ.get('CLAUDE_CONFIG_DIR') or host.home}/.claude.json", f"{host.project}/.mcp.json"]
        for name, (variable, files) in CLIENTS.items():
            folders = [f"{root}/{name}" for root in roots] + [host.environ.get(variable, "")]
            settings += [f"{folder}/{file}" for folder in folders if folder for file in files.split()]
        self.settings = settings + [host.real(path) for path in settings if host.kind(path)]
        self.config = [locations.config_dir(host), f"{host.project}/.safeshell.toml"]
        self.config += [host.real(path) for path in (self.config[0] + "/config.toml", self.config[1])]
        self.own = [f"{host.home}/{name}" for name in IN_HOME] + [host.real(locations.state_dir(host))]
        self.own += [sys.executable, f"{host.project}/.opencode/plugins/safeshell.js"]
        self.own += [normal(f"{sys.executable}/../{name}") for name in ("python", "safeshell-hook", "../pyvenv.cfg")]
        if "-packages/" in PACKAGE or not (host.project and within(PACKAGE, host.project)):
            self.own.append(PACKAGE)
        self.texts = {path: host.read(path) or "" for path in settings[2:] if host.kind(path)}


def review(judge: Judge, effect: OnPath, path: str) -> bool:
    """True if `path` is the guard's business, and has been judged here."""
    ours = judge.belongings = judge.belongings or Belongings(judge.host)
    name = basename(path)
    is_named = any(name in text for text in ours.texts.values())  # Perhaps a script that a hook entry runs.
    holds_ours = any(within(one, path) for one in ours.own + ours.settings + ours.config)
    if not (is_named or holds_ours or "safeshell" in path) or _is_harmless(judge, effect, path):
        return False
    from safeshell.policy.tamper import settings as hooks  # lazy

    own = ours.own + hooks.scripts(judge.host, ours.texts)
    is_installation = any(part in path + "/" for part in INSTALLED)
    if is_installation and not judge.zones.root_of(path) and not judge.zones.is_disposable(path):
        own.append(path)
    for one in own:
        if _touches(judge, effect, path, one):
            judge.flag("guard.off", effect, "Changes the guard's code or state", [judge.zones.name(one)])
            return True
    if any(_touches(judge, effect, path, one) for one in ours.config):
        rule: RuleId = "guard.off" if '"allow"' in (_result(effect, path) or "").replace("'", '"') else "guard.change"
        judge.flag(rule, effect, "Changes the guard's configuration", [judge.zones.name(path)])
        return True
    files = [file for file in dict.fromkeys(ours.settings) if within(file, path)]
    judged = [hooks.review(judge, effect, file, _result(effect, file)) for file in files]
    return any(judged)


def review_checkout(judge: Judge, effect: OnFiles) -> None:
    """Judges a git step that replaces a settings file of ours with a committed version, or takes it away."""
    ours = judge.belongings = judge.belongings or Belongings(judge.host)
    for path in [path for path, text in ours.texts.items() if within(path, effect.root) and _may_hook(text)]:
        from safeshell.policy.git import repository_at  # circular
        from safeshell.policy.tamper import settings as hooks  # lazy
        from safeshell.world.pathspecs import selector  # lazy

        repository, removes = repository_at(effect), "removed" in effect.kinds
        held = {kind for entry, kinds in repository.work().items() if within(path, entry.rstrip("/")) for kind in kinds}
        is_tracked = not held & {"untracked", "ignored"}
        if selector(effect)(path) and (held & set(effect.kinds) or (is_tracked and (effect.source or removes))):
            name = f"{effect.source or 'HEAD'}:{relative(path, effect.root)}"
            text = "" if removes else repository.git.ask("cat-file", "blob", "--end-of-options", name) or ""
            hooks.review(judge, effect, path, text)


def _may_hook(settings: str) -> bool:
    return "safeshell" in settings or '"hooks"' in settings


def _is_harmless(judge: Judge, effect: OnPath, path: str) -> bool:
    if isinstance(effect, Permit):
        from safeshell.policy.permissions import granted  # circular

        rights, found = granted(effect.mode), judge.host.stat(path)
        return not ("-ur" in rights or ("-ux" in rights and found and found.st_mode & 0o100))
    return isinstance(effect, Delete) and "/__pycache__/" in path + "/"


def _touches(judge: Judge, effect: OnPath, path: str, one: str) -> bool:
    """Whether the effect changes `one`, something in it, or takes it away with a directory that holds it."""
    if within(path, one) or effect.spelled == one:
        return not (isinstance(effect, Delete) and judge.zones.root_of(path) and not judge.host.kind(path))
    return within(one, path) and isinstance(effect, Delete | Permit | Link) and bool(judge.host.kind(one))


def _result(effect: OnPath, file: str) -> str | None:
    """What the effect leaves in a file at or below its path: "" if nothing, and None if it leaves the file alone."""
    disk, below = effect.at.disk, file[len(effect.path) :]
    if isinstance(effect, Write):
        before = (disk.read(file) or "") if effect.mode == "append" else ""
        return None if below else before + (UNREAD if effect.text is None else effect.text)
    if isinstance(effect, Copy | Link):
        source = effect.source if isinstance(effect, Copy) else disk.resolve(effect.target, parent(effect.path))
        text = disk.read(source + below)
        return UNREAD if text is None and not below else text
    return ""
