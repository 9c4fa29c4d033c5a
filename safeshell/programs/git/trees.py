"""The git commands that make and remove whole work trees."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, UNREAD, is_known, quote, unknown
from safeshell.base.options import split_at
from safeshell.base.paths import basename, child
from safeshell.host.workspace import submodules
from safeshell.programs.git import subcommand
from safeshell.programs.git.history import set_branch
from safeshell.programs.git.modules import evicted, recorded_commit, selected_modules, updated
from safeshell.world.effects import DONE, Code, MakeDirectory, Move
from safeshell.world.git_effects import SetRef, is_changed_by_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CLONE = """-b|--branch|--depth|-o|--origin|-c|--config|--reference|--filter|--template|-j|--jobs|-u|--upload-pack=
    --separate-git-dir|--shallow-since=
    --shallow-exclude|--revision|--reference-if-able|--ref-format|--server-option|--bundle-uri="""
WORKTREE = "-f|--force -b= -B= --reason= -n|--dry-run -v|--verbose --expire="
SUBMODULE = """-f|--force --all -q|--quiet --recursive -i|--init --remote -N|--no-fetch -m|--merge|-r|--rebase
    --depth= -j|--jobs= --reference= --filter= --ref-format= --progress -v|--verbose --recommend-shallow --single-branch
    --checkout --dissociate --require-init"""
NEW_MODULE = "a new submodule"  # stands for its folder
UNLOCKED = "a work tree has been unlocked"  # noted among the command's settings


@subcommand("init", "-b|--initial-branch= --template= --separate-git-dir= --object-format= --ref-format= --shared=?")
def init(call: Call, _git: Invocation) -> Effects:
    yield MakeDirectory(child(call.operand(0) or ".", ".git"))
    yield DONE


@subcommand("clone", CLONE)
def clone(call: Call, _git: Invocation) -> Effects:
    source = call.operand(0)
    directory = call.operand(1, basename(source).removesuffix(".git"))
    if source and not call.disk.entries(call.path(directory)):  # It refuses a folder that holds anything.
        is_remote = ":" in source and not source.startswith("file:")
        yield MakeDirectory(directory, unknown(source, DOWNLOADED) if is_remote else UNREAD)
        yield MakeDirectory(child(directory, ".git"))
        yield DONE


@subcommand("worktree", WORKTREE)
def worktree(call: Call, git: Invocation) -> Effects:
    verb, tree = call.operand(0), call.operand(1)
    if verb == "add" and tree:
        yield MakeDirectory(tree, UNREAD)
        yield MakeDirectory(child(tree, ".git"))
        if branch := call.value("-b") or call.value("-B"):
            yield set_branch(git, branch, call.operand(2) or "HEAD", is_forced=call.has("-B"))
    elif verb == "move" and call.operand(2):
        yield Move(tree, call.operand(2))
    elif verb == "remove" and tree:
        yield from git.unknown_options(call)
        yield from _remove_worktree(call, git, tree)
    elif verb == "prune" and not call.has("--dry-run"):
        yield from git.unknown_options(call)
        for name, path in git.folder.linked_trees().items():
            if not call.kind(child(path, ".git")) and not _is_locked(call, git, name):
                yield from _drop_head(git, name)
    elif verb == "list" and call.wanted and not is_changed_by_git(call.disk) and not call.disk.journal.changes:
        from safeshell.programs.git.queries import listing  # lazy

        yield from listing(call, git)
    elif verb == "unlock":
        call.disk.journal.settings[UNLOCKED] = "true"
    elif verb not in ("", "add", "move", "remove", "prune", "list", "lock", "repair"):
        yield git.unknown("worktree", verb)


def _remove_worktree(call: Call, git: Invocation, word: str) -> Effects:
    names = {call.path(path): name for name, path in git.folder.linked_trees().items()}
    by_last_names = [path for path in names if path.endswith("/" + word)]
    path = by_last_names[0] if len(by_last_names) == 1 else call.path(word)
    if path in names and _is_locked(call, git, names[path]) and len(call.values("--force")) < 2:
        return
    if not is_known(path) or call.kind(child(path, ".git")) == "file":  # Only a linked work tree can be removed.
        yield from evicted(git, path, call.has("--force"))
    if path in names:
        yield from _drop_head(git, names[path])


def _is_locked(call: Call, git: Invocation, name: str) -> bool:
    lock = f"{git.folder.common}/worktrees/{name}/locked"
    return bool(call.kind(lock)) and UNLOCKED not in call.disk.journal.settings


def _drop_head(git: Invocation, name: str) -> Effects:
    head = f"worktrees/{name}/HEAD"
    if not git.real.symbolic(head):
        yield SetRef(git.root, head, None)


@subcommand("submodule", SUBMODULE)
def submodule(call: Call, git: Invocation) -> Effects:
    verb, *paths = call.operands or [""]
    if verb == "foreach":
        after_verb = call.args[call.args.index(verb) + 1 :]
        options, words = split_at(after_verb, lambda word: not word.startswith("-"))
        code = words[0] if len(words) == 1 else " ".join(map(quote, words))
        modules = submodules(call.disk.host, git.root, nested="--recursive" in options)
        if not modules and call.disk.possibly:  # The command may have brought one, with no work in it.
            modules = [child(git.root, NEW_MODULE)]
            yield MakeDirectory(child(git.root, NEW_MODULE), UNREAD)
            yield MakeDirectory(child(git.root, NEW_MODULE + "/.git"))
        for module in modules:
            yield Code(cwd=module).of("shell", code, label="git submodule foreach")
    elif verb == "deinit":
        yield from git.unknown_options(call)
        for module in selected_modules(call, git, paths) if paths or call.has("--all") else ():
            yield from evicted(git, module, call.has("--force"))
    elif verb == "update":
        yield from git.unknown_options(call)
        for module in selected_modules(call, git, paths) if not call.has("--merge") else ():
            recorded = "origin/HEAD" if call.has("--remote") else recorded_commit(git, module, "")
            yield from updated(call, module, recorded, call.has("--force"), nested=call.has("--recursive"))
