"""The git commands that make and remove whole work trees."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, UNREAD, is_known, unknown
from safeshell.base.paths import basename, child
from safeshell.host.workspace import submodules, worktrees
from safeshell.programs.git import subcommand
from safeshell.world.effects import DONE, Code, MakeDirectory, Move
from safeshell.world.git_effects import TRACKED, UNTRACKED, Discard, SetRef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CLONE = """-b|--branch|--depth|-o|--origin|-c|--config|--reference|--filter|--template|-j|--jobs|-u|--upload-pack=
    --separate-git-dir|--shallow-since|--shallow-exclude="""


@subcommand("init", "-b|--initial-branch= --template= --separate-git-dir= --object-format= --shared=?")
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


@subcommand("worktree", "-f|--force -b= -B= --reason=")
def worktree(call: Call, git: Invocation) -> Effects:
    verb, tree = call.operand(0), call.operand(1)
    if verb == "add" and tree:
        yield MakeDirectory(tree, UNREAD)
        yield MakeDirectory(child(tree, ".git"))
        if branch := call.value("-b") or call.value("-B"):
            yield SetRef(git.root, f"refs/heads/{branch}", call.operand(2) or "HEAD", keeps_work=not call.has("-B"))
    elif verb == "move" and call.operand(2):
        yield Move(tree, call.operand(2))
    elif verb == "remove" and tree:
        yield from _remove_worktree(call, git, tree)


def _remove_worktree(call: Call, git: Invocation, word: str) -> Effects:
    by_last_names = [path for path in worktrees(call.disk.host, git.root) if path.endswith("/" + word)]
    path = call.path(word) if call.kind(word) or not by_last_names else by_last_names[0]
    if is_known(path) and call.kind(child(path, ".git")) != "file":
        return  # Only a linked work tree can be removed.
    if call.has("--force"):
        yield Discard(path, path, [], TRACKED + UNTRACKED, directories=True, repositories=True)
    else:  # It refuses a tree with any work in it, but doesn't count ignored files as work.
        yield Discard(path, path, [], ["ignored"], directories=True)


@subcommand("submodule", "-f|--force --all -q|--quiet --recursive --init")
def submodule(call: Call, git: Invocation) -> Effects:
    verb, *paths = call.operands or [""]
    modules = submodules(call.disk.host, git.root)
    if verb == "foreach":
        after_verb = call.args[call.args.index(verb) + 1 :]
        code = " ".join([word for word in after_verb if word not in ("--recursive", "--quiet")])
        for module in modules or [git.root]:  # With none it runs nowhere, but the command may add one first.
            yield Code(cwd=module).of("shell", code, label="git submodule foreach")
    elif verb in ("deinit", "update") and call.has("--force"):
        empties = verb == "deinit"
        for module in modules:
            if not paths or any(module.startswith(call.path(path)) for path in paths):
                yield Discard(module, module, [], TRACKED + UNTRACKED if empties else TRACKED, directories=empties)
