"""The ways to keep git's hooks from running: options, settings, the variables of hook managers, and removal."""

from __future__ import annotations

from safeshell.base.paths import basename, parent
from safeshell.programs.git.settings import given_to
from safeshell.programs.tables import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

HOOKED = ("commit", "push", "merge", "pull", "rebase", "am", "cherry-pick", "revert")  # A hook can stop these.
NO_VERIFY = "--no-verify"
SHORTEST_PREFIX = "--no-veri"
HOOKS_PATH = "core.hookspath"
OFF = ("0", "false")
MANAGERS = ("HUSKY", "LEFTHOOK")  # Each is on unless its variable says off.
SKIPPERS = "SKIP PREK_SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS".split()
HOOK_FOLDERS = ("/.git/hooks", "/.husky", "/.husky/_", "/.githooks")
OTHER_PROGRAMS_ROWS = """
    pre-commit|prek|lefthook|husky uninstall
    overcommit -u|--uninstall
    npm|pnpm|yarn|lerna version|publish --no-commit-hooks|--commit-hooks=false
    gt|cz ... create|modify|submit|commit --no-verify
"""
OTHER_PROGRAMS = Table(OTHER_PROGRAMS_ROWS)


def skipped_hooks(call: Call) -> str:
    """How a call that has been read skips them, in a few words, or ""."""
    if call.name == "git" and call.operand(0) == "commit-tree":
        return "git commit-tree runs none"
    if call.name == "git" and call.inner:
        return _by_git(call, call.inner)
    if OTHER_PROGRAMS.matches(call):
        return " ".join([call.name, *call.args])
    if call.name in ("rm", "unlink", "mv", "chmod"):
        return next((f"{call.name} {word}" for word in _disabled(call) if _is_hook(call, word)), "")
    return ""


def _by_git(call: Call, subcommand: Call) -> str:
    if subcommand.name == "config":
        return _by_config(subcommand)
    if subcommand.name not in HOOKED or subcommand.has("--dry-run"):
        return ""
    is_cut_short = any(NO_VERIFY.startswith(name) and name.startswith(SHORTEST_PREFIX) for name in subcommand.unlisted)
    if subcommand.has(NO_VERIFY) or is_cut_short:
        return f"git {subcommand.name} {NO_VERIFY}"
    variables = call.assigned()
    folder = given_to(call, variables).get(HOOKS_PATH)
    if folder is not None and not _holds_hooks(call, folder):
        return f"core.hooksPath={folder}"
    switches = [name for name in MANAGERS if variables.get(name) in OFF]
    switches += [name for name in SKIPPERS if variables.get(name, "") not in ("", *OFF)]
    return " ".join([f"{name}={variables[name]}" for name in switches])


def _by_config(call: Call) -> str:
    """To point git at a folder of hooks is how they are installed."""
    verb = call.operand(0)
    key, *values = (call.operands[1:] if verb in ("set", "unset") else call.operands) or [""]
    if key.lower() != HOOKS_PATH or call.has("--get"):
        return ""
    if verb == "unset" or call.has("--unset"):
        return "core.hooksPath is unset"
    return f"core.hooksPath={values[0]}" if values and not _holds_hooks(call, values[0]) else ""


def _holds_hooks(call: Call, folder: str) -> bool:
    """Whether the folder has hooks, and among them each that the repository's own folder has."""
    hooks = _hooks_in(call, call.path(folder)) if folder else set()
    root = call.disk.host.git_root(call.path("."))
    return bool(hooks) and hooks >= _hooks_in(call, root + "/.git/hooks")


def _hooks_in(call: Call, folder: str) -> set[str]:
    return {name for name in call.disk.entries(folder) if "." not in name}


def _disabled(call: Call) -> list[str]:
    """The files that the call takes away, or keeps from being run."""
    if call.name == "mv":
        return call.operands[:-1]
    if call.name != "chmod":
        return call.operands
    modes = [word for word in call.args if word.isdecimal()]
    takes_away = any(word.endswith("-x") for word in call.args) or any(mode[-3:][0] in "0246" for mode in modes)
    return call.operands if takes_away else []


def _is_hook(call: Call, word: str) -> bool:
    """A hook's name has no extension, unlike a sample's."""
    path = call.path(word, follow=False)
    return path.endswith(HOOK_FOLDERS) or (parent(path).endswith(HOOK_FOLDERS) and "." not in basename(path))
