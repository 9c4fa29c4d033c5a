"""git: its global options, its aliases, and the way to each subcommand."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote
from safeshell.base.paths import lineage, parent
from safeshell.programs import program
from safeshell.world.effects import Act, Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Subcommand = Callable[[Call, "Invocation"], Effects]

GLOBAL_OPTIONS = "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --exec-path=? -p|--paginate"
# Each module of this package, with the subcommands that it describes.
FAMILIES = {
    "discarding": "checkout switch restore reset clean read-tree checkout-index rm",
    "saving": "add stage commit stash mv",
    "trees": "init clone worktree submodule",
    "history": "branch tag update-ref merge rebase bisect reflog gc prune filter-branch filter-repo",
    "remotes": "fetch pull push",
    "content": "diff show cat-file grep apply archive difftool",
    "queries": "rev-parse symbolic-ref ls-files for-each-ref",
    "settings": "config credential",
}
MODULES = {name: module for module, names in FAMILIES.items() for name in names.split()}
# An alias can't take a built-in's name, so for these git need not be asked.
HARMLESS = frozenset(
    """status log remote blame describe shortlog rev-list ls-tree ls-remote merge-base show-ref check-ignore cherry-pick
    revert am bundle format-patch help version notes range-diff diff-tree name-rev fsck count-objects hash-object
    update-index merge-tree cherry sparse-checkout check-attr var whatchanged repack maintenance""".split()
)
SUBCOMMANDS: dict[str, tuple[str, Subcommand]] = {}  # those loaded so far, each with its options


class Invocation:
    """What git's global options and variables settle for a subcommand: its repository, and its settings."""

    def __init__(self, call: Call, given: dict[str, str]) -> None:
        self.root = _root_of(call)
        self._disk = call.disk
        self._given = given

    def setting(self, key: str) -> str | None:
        """By its key in lower case: as given to this call, else by an earlier `git config`, else in git's files."""
        for settings in (self._given, self._disk.journal.settings):
            if key in settings:
                return settings[key]
        return self._disk.host.git(self.root).config.get(key)

    def is_on(self, key: str, default: bool) -> bool:
        """A setting as git reads a boolean."""
        value = self.setting(key)
        if value is None or not is_known(value):
            return default
        return value.lower() not in ("false", "no", "off", "0", "")


def subcommand(names: str, spec: str = "") -> Callable[[Subcommand], Subcommand]:
    """Registers a description for each of `names`, which must be in `FAMILIES` too."""

    def register(description: Subcommand) -> Subcommand:
        SUBCOMMANDS.update(dict.fromkeys(names.split(), (spec, description)))
        return description

    return register


@program("git", GLOBAL_OPTIONS, "ordered")
def git(call: Call) -> Effects:
    for word in call.values("-C"):
        call.cwd = call.path(word or ".")
    if call.has("-c", "--config-env") or call.assigned():
        from safeshell.programs.git import settings  # lazy

        given = settings.given_to(call)
        yield from settings.handed_down(call, given, settings.configured_commands(call, given))
        yield from settings.handed_down(call, given, _run_subcommand(call, given))
    else:
        yield from _run_subcommand(call, {})


@program("git-filter-repo")
def filter_repo(call: Call) -> Effects:
    yield from git(call.sub(["filter-repo", *call.args], GLOBAL_OPTIONS, "ordered"))


def _run_subcommand(call: Call, given: dict[str, str]) -> Effects:
    if not call.operands or call.operands[0] in HARMLESS:
        return
    name, *args = call.operands
    _enter_named_repository(call)
    if name not in MODULES:
        yield from _expand_alias(Invocation(call, given), name, args)
        return
    if name not in SUBCOMMANDS:
        __import__(f"safeshell.programs.git.{MODULES[name]}")
    spec, description = SUBCOMMANDS[name]
    inner = call.sub(args, spec, "prefixes")
    inner.name = name
    # To grep, -h means leaving out the names of files.
    wants_help = "--help" in inner.unlisted or ("-h" in inner.unlisted and name != "grep")
    if not wants_help:
        yield from description(inner, Invocation(call, given))


def _enter_named_repository(call: Call) -> None:
    """Takes `--work-tree`, `--git-dir` or their variables for a change of directory."""
    assigned = call.assigned()
    if tree := call.value("--work-tree") or assigned.get("GIT_WORK_TREE"):
        call.cwd = call.path(tree)
    elif directory := call.value("--git-dir") or assigned.get("GIT_DIR"):
        call.cwd = call.path(directory).removesuffix("/.git")


def _root_of(call: Call) -> str:
    """The repository that git would find, or else the directory itself."""
    root = call.path(".")
    for path in lineage(root) if is_known(root) else ():
        if call.disk.kind(path + "/.git") or (path.endswith(".git") and call.disk.kind(path + "/HEAD")):
            root = path
            break
    return parent(root) if root.endswith("/.git") else root


def _expand_alias(invocation: Invocation, name: str, args: list[str]) -> Effects:
    if not is_known(name):
        yield Act("shell.unread", "Can't tell which git command this is")
    alias = invocation.setting(f"alias.{name.lower()}") or ""
    if alias.startswith("!"):
        code = alias.removeprefix("!") + (' "$@"' if args else "")
        yield Code(args, cwd=invocation.root).of("shell", code, label=f"git {name}")
    elif alias.strip() and alias.split()[0] != name:
        yield Code().of("shell", " ".join(["git", alias, *map(quote, args)]), label=f"git {name}").as_last()
