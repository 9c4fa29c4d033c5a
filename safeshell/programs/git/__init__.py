"""git: its global options, aliases and configured commands, and the way to each subcommand."""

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

    Subcommand = Callable[[Call, str], Effects]

FAMILIES = {
    "worktree": """checkout switch restore reset clean read-tree checkout-index rm mv add stage commit stash worktree
        submodule""",
    "history": "branch tag update-ref merge rebase pull fetch push reflog gc prune filter-branch filter-repo bisect",
    "queries": """rev-parse ls-files diff show cat-file grep symbolic-ref for-each-ref init clone config credential
        difftool apply archive""",
}
MODULES = {name: module for module, names in FAMILIES.items() for name in names.split()}
# An alias can't take a built-in's name, so for these git need not be asked.
HARMLESS = frozenset(
    """status log remote blame describe shortlog rev-list ls-tree ls-remote merge-base show-ref check-ignore cherry-pick
    revert am bundle format-patch help version notes range-diff diff-tree name-rev fsck count-objects hash-object
    update-index merge-tree cherry sparse-checkout check-attr var whatchanged repack maintenance""".split()
)
RUN_BY_SETTING = ("pager", "editor", "sshcommand", "fsmonitor", "external", "askpass", "helper", "textconv")
RUN_BY_VARIABLE = "GIT_PAGER PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF EDITOR".split()
SUBCOMMANDS: dict[str, tuple[str, Subcommand]] = {}


def subcommand(names: str, spec: str = "") -> Callable[[Subcommand], Subcommand]:
    """Registers a description, which gets the subcommand's call and the repository's root."""

    def register(description: Subcommand) -> Subcommand:
        SUBCOMMANDS.update(dict.fromkeys(names.split(), (spec, description)))
        return description

    return register


@program("git", "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --exec-path=? -p|--paginate", "ordered")
def git(call: Call) -> Effects:
    for word in call.values("-C"):
        call.cwd = call.path(word or ".")
    assigned = call.assigned()
    if assigned or call.has("-c"):
        yield from _configure(call, assigned)
    if not call.operands or call.operands[0] in HARMLESS:
        return
    name, *args = call.operands
    if tree := call.value("--work-tree") or assigned.get("GIT_WORK_TREE"):
        call.cwd = call.path(tree)
    elif directory := call.value("--git-dir") or assigned.get("GIT_DIR"):
        call.cwd = call.path(directory).removesuffix("/.git")
    if name not in MODULES:
        yield from _alias(call, name, args)
        return
    if name not in SUBCOMMANDS:
        __import__(f"safeshell.programs.git.{MODULES[name]}")
    spec, description = SUBCOMMANDS[name]
    inner = call.sub(args, spec, "prefixes")
    inner.name = name
    if not inner.has("--help") and (name == "grep" or not inner.has("-h")):
        yield from description(inner, root_of(call))


def _configure(call: Call, assigned: dict[str, str]) -> Effects:
    """Notes the settings that the command gives, as options or as variables, and runs the commands among them."""
    pairs = [
        (key, assigned.get(name.replace("_KEY_", "_VALUE_"), ""))
        for name, key in assigned.items()
        if name.startswith("GIT_CONFIG_KEY_")
    ]
    pairs += [word.partition("=")[::2] for word in call.values("-c")]
    for key, _, name in (word.partition("=") for word in call.values("--config-env")):
        pairs.append((key, assigned.get(name, "")))
    settings = {key.lower(): value for key, value in pairs}
    for key, value in settings.items():
        if key.endswith(RUN_BY_SETTING) or key.startswith("pager."):
            yield Code(stdin="", capture=True).of("shell", value.removeprefix("!"))
    call.disk.journal.settings |= settings
    for name in RUN_BY_VARIABLE:
        if name in assigned:
            yield Code(stdin="", capture=True, env=dict.fromkeys(RUN_BY_VARIABLE)).of("shell", assigned[name])


def root_of(call: Call) -> str:
    """The repository that git would find, or else the directory itself."""
    root = call.path(".")
    for path in lineage(root) if is_known(root) else ():
        if call.disk.kind(path + "/.git") or (path.endswith(".git") and call.disk.kind(path + "/HEAD")):
            root = path
            break
    return parent(root) if root.endswith("/.git") else root


def setting(call: Call, root: str, key: str) -> str:
    return call.disk.journal.settings.get(key) or call.disk.host.git(root).config.get(key, "")


def _alias(call: Call, name: str, args: list[str]) -> Effects:
    root = root_of(call)
    if not is_known(name):
        yield Act("shell.unread", "Can't tell which git command this is")
    value = setting(call, root, f"alias.{name.lower()}")
    if value[:1] == "!":
        yield Code(args, cwd=root).of("shell", f'{value[1:]} "$@"' if args else value[1:], label=f"git {name}")
    elif value.strip() and value.split()[0] != name:
        yield Code().of("shell", " ".join(["git", value, *map(quote, args)]), label=f"git {name}").as_last()


@program("git-filter-repo")
def filter_repo(call: Call) -> Effects:
    yield from git(call.sub(["filter-repo", *call.args], "", "ordered"))
