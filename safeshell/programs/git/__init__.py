"""git: its global options, and the way to each subcommand."""

from __future__ import annotations

from safeshell.programs import index, program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Subcommand = Callable[[Call, Invocation], Effects]

GLOBAL_OPTIONS = """-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source= --super-prefix=
    --shallow-file= --exec-path=? --list-cmds=? --bare --literal-pathspecs --no-literal-pathspecs --noglob-pathspecs
    --glob-pathspecs --icase-pathspecs -p|--paginate -P|--no-pager --no-replace-objects --no-lazy-fetch
    --no-optional-locks --no-advice --html-path --man-path --info-path -v|--version|-h"""
# Each module of this package, with the subcommands that it describes.
FAMILIES = {
    "switching": "checkout switch restore reset",
    "discarding": "clean rm read-tree checkout-index update-index merge-file",
    "saving": "add stage commit mv",
    "stashing": "stash",
    "merging": "merge rebase cherry-pick revert am history replay",
    "trees": "init clone worktree submodule",
    "sparse": "sparse-checkout",
    "history": "branch tag update-ref refs bisect reflog gc prune filter-branch filter-repo",
    "remotes": "fetch pull push",
    "content": "diff show cat-file grep archive difftool",
    "patches": "apply",
    "exporting": "bundle format-patch",
    "queries": "rev-parse symbolic-ref ls-files for-each-ref",
    "settings": "config credential",
}
MODULES = {name: module for module, names in FAMILIES.items() for name in names.split()}
# The usual ones. An alias can't take a built-in's name, so for these git need not be asked.
HARMLESS = frozenset(
    """status log remote blame describe shortlog rev-list ls-tree ls-remote merge-base show-ref check-ignore
    help version notes range-diff diff-tree name-rev fsck count-objects hash-object merge-tree cherry
    check-attr var whatchanged repack maintenance""".split()
)
DASHED = index.FAMILIES["git"].removeprefix("git ")  # the subcommands that are also programs, as git-reset is
SUBCOMMANDS: dict[str, tuple[str, Subcommand]] = {}  # those loaded so far, each with its options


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

        given = settings.given_to(call, call.assigned())
        yield from settings.handed_down(call, given, settings.configured_commands(call, given))
        yield from settings.handed_down(call, given, _run_subcommand(call))
    else:
        yield from _run_subcommand(call)


@program(DASHED)
def dashed(call: Call) -> Effects:
    yield from git(call.sub([call.name.removeprefix("git-"), *call.args], GLOBAL_OPTIONS, "ordered"))


def _run_subcommand(call: Call) -> Effects:
    if not call.operands or call.has("--version"):
        return
    writes_output = any(word.startswith("--output") for word in call.operands)
    fetches = call.operands[0] == "remote" and "update" in call.operands
    if call.operands[0] == "log" and not {"-p", "-u", "--patch"}.isdisjoint(call.operands):
        from safeshell.programs.git.patch_secrets import log  # lazy

        yield from log(call)
    if call.operands[0] not in HARMLESS or call.unlisted or writes_output or fetches:
        from safeshell.programs.git.invocation import Invocation  # lazy

        yield from Invocation(call).effects()
