"""The git commands that save or discard uncommitted work."""

from __future__ import annotations

from safeshell.base.holes import UNREAD, is_known
from safeshell.base.paths import child
from safeshell.host.workspace import submodules, worktrees
from safeshell.programs.git import setting, subcommand
from safeshell.world.effects import DONE, Code, Exit, MakeDirectory, Move, Publish
from safeshell.world.git_effects import Commit, Discard, SetRef, Stage, Stash, Switch, Unstash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FROM_FILE = " --pathspec-from-file= --pathspec-file-nul"
CHECKOUT = "-f|--force -b= -B= --orphan= -p|--patch -m|--merge --conflict= --ours|--theirs|-2|-3 -t|--track=?"
SWITCH = "-f|--force|--discard-changes -b|-c|--create= -B|-C|--force-create= --orphan= --conflict= -t|--track=?"
ADD = "-A|--all -u|--update -f|--force -n|--dry-run -N|--intent-to-add -p|--patch|-i|-e --chmod="
COMMIT = """-a|--all --amend -m|--message= -F|--file= --dry-run -i|--include -S|--gpg-sign=? -u=?
    -C|--reuse-message|-c|--reedit-message|--fixup|--squash|--author|--date|-t|--template|--trailer|--cleanup="""
STASH = "-u|--include-untracked -a|--all -k|--keep-index -S|--staged -p|--patch -m|--message= -q|--quiet"
TRACKED = "edits staged"


def _kinds(always: str = "", **holds: bool) -> str:
    """The kinds of work that an effect takes: these, and each of the named ones that holds."""
    return " ".join([always, *[kind for kind in holds if holds[kind]]])


def _pathspecs(call: Call, words: list[str]) -> list[str]:
    listed = call.text(call.value("--pathspec-from-file")) if call.has("--pathspec-from-file") else ""
    return words + (UNREAD if listed is None else listed).replace("\0", "\n").splitlines()


def _put_back(call: Call, root: str, paths: list[str], kinds: str, source: str) -> Effects:
    if not call.has("-p") or call.stdin:  # Hunk by hunk, it needs someone to say yes.
        yield Discard(root, call.cwd, paths, _kinds(kinds, resolving=call.has("--ours", "-m")), source)


def _reset_all(call: Call, root: str, kinds: str, source: str) -> Effects:
    yield Discard(root, call.cwd, [], kinds, source)
    modules = submodules(call.disk.host, root)
    if modules and (call.has("--recurse-submodules") or setting(call, root, "submodule.recurse") == "true"):
        yield from (Discard(module, module, [], TRACKED) for module in modules)


def _branch_off(call: Call, root: str, start: str) -> Effects:
    """Makes the branch of `-b` or `-B`, if any, and goes there."""
    name = call.value("-b") or call.value("-B") or call.value("--orphan")
    if name:
        yield SetRef(root, f"refs/heads/{name}", start or "HEAD", keeps_work=not call.has("-B"))
    if name or start:
        yield Switch(root, name or start)
    yield DONE


def _is_revision(call: Call, root: str, word: str) -> bool:
    """Whether checkout takes its first operand for a revision rather than a path."""
    if not is_known(word):
        return len(call.operands) == 1  # Alone, it is far more often a branch.
    may_be_path = bool(call.kind(word, follow=False)) or word[:1] == ":" or any(char in word for char in "*?[")
    return not may_be_path or (word != "." and call.disk.host.git(root).commit(word) is not None)


@subcommand("checkout", CHECKOUT + FROM_FILE)
def checkout(call: Call, root: str) -> Effects:
    revisions = len(call.operands) if call.dashes is None else call.dashes
    if call.dashes is None and call.operands and not call.has("-b", "-B", "--orphan"):
        revisions = 1 if _is_revision(call, root, call.operands[0]) else 0
    start, paths = call.operand(0) if revisions else "", _pathspecs(call, call.operands[revisions:])
    if paths:
        yield from _put_back(call, root, paths, TRACKED if start else "edits", start)
    else:
        if call.has("-f"):
            yield from _reset_all(call, root, TRACKED, start)
        yield from _branch_off(call, root, start)


@subcommand("switch", SWITCH)
def switch(call: Call, root: str) -> Effects:
    start = call.operand(0)
    if call.has("-f"):
        yield from _reset_all(call, root, TRACKED, start)
    yield from _branch_off(call, root, start)


@subcommand("restore", "-s|--source= -S|--staged -W|--worktree -p|--patch --ours|--theirs --conflict=" + FROM_FILE)
def restore(call: Call, root: str) -> Effects:
    paths = _pathspecs(call, call.operands)
    if paths and (call.has("-W") or not call.has("-S")):
        yield from _put_back(call, root, paths, TRACKED if call.has("-S") else "edits", call.value("-s"))


@subcommand("reset", "--hard --soft --mixed --merge --keep -p|--patch -q|--quiet" + FROM_FILE)
def reset(call: Call, root: str) -> Effects:
    mode = call.last("--hard", "--soft", "--mixed", "--merge", "--keep")
    target = "" if call.dashes == 0 else call.operand(0)
    if mode == "--hard":
        yield from _reset_all(call, root, TRACKED + " hard", target)
    elif mode == "--merge" and not call.kind(root + "/.git/MERGE_HEAD"):
        yield Discard(root, call.cwd, [], "staged")
    if target and len(call.operands) == 1 and (mode or not call.kind(target)):
        yield SetRef(root, "HEAD", target, keeps_work=mode in ("", "--soft", "--mixed"))


@subcommand("clean", "-f|--force -n|--dry-run --no-dry-run -i|--interactive -d -x -X -e|--exclude= -q|--quiet")
def clean(call: Call, root: str) -> Effects:
    if call.last("-n", "--no-dry-run") == "-n" or (call.has("-i") and not call.stdin):
        return
    kinds = _kinds(
        untracked=not call.has("-X"),
        ignored=call.has("-x", "-X"),
        directories=call.has("-d") or bool(call.operands),
        repositories=len(call.values("-f")) > 1,
    )
    spared = [f":(exclude,anywhere){pattern}" for pattern in call.values("-e") if not call.has("-X")]
    if call.has("-f", "-i") or setting(call, root, "clean.requireforce").lower() in ("false", "no", "off", "0"):
        yield Discard(root, call.cwd, [*(call.operands or ["."]), *spared], kinds)


@subcommand("read-tree", "-u --reset -n|--dry-run --prefix=")
def read_tree(call: Call, root: str) -> Effects:
    if call.has("-u") and call.has("--reset") and not call.has("-n"):
        yield Discard(root, call.cwd, [], TRACKED, call.operand(0))


@subcommand("checkout-index", "-f|--force -a|--all --prefix= --stdin")
def checkout_index(call: Call, root: str) -> Effects:
    if call.has("-f") and not call.has("--prefix"):
        yield Discard(root, call.cwd, ["."] if call.has("-a", "--stdin") else call.operands, "edits")


@subcommand("rm", "-f|--force -r -n|--dry-run --cached" + FROM_FILE)
def rm(call: Call, root: str) -> Effects:
    paths = _pathspecs(call, call.operands)
    if paths and not call.has("-n", "--cached"):  # Without force, it refuses a file that has edits.
        yield Discard(root, call.cwd, paths, f"removed {TRACKED}" if call.has("-f") else "removed")


@subcommand("mv", "-f|--force -n|--dry-run -k -t= -T")
def mv(call: Call, _root: str) -> Effects:
    from safeshell.programs.files import placements  # lazy

    for source, target in [] if call.has("-n") else placements(call):
        if call.has("-f") or not call.kind(target):
            yield Move(source, target)


@subcommand("add stage", ADD + FROM_FILE)
def add(call: Call, root: str) -> Effects:
    paths = _pathspecs(call, call.operands)
    if not call.has("-n", "-N", "-p") and (paths or call.has("-A", "-u")):
        if held := "".join([call.taints(word) for word in paths if call.has("-f") or call.kind(word) == "file"]):
            yield Publish(held, "git")
        yield Stage(root, call.cwd, paths, _kinds("edits", untracked=not call.has("-u"), ignored=call.has("-f")))
    yield DONE


@subcommand("commit", COMMIT)
def commit(call: Call, root: str) -> Effects:
    if call.has("--dry-run"):
        return
    message = "".join([*call.values("-m"), *map(call.taints, call.values("-F"))])
    if not is_known(message):
        yield Publish(message, "a commit message")
    kinds = _kinds("staged", edits=call.has("-a") or bool(call.operands), amend=call.has("--amend"))
    yield Commit(root, call.cwd, call.operands, kinds)
    yield DONE


@subcommand("stash", STASH + FROM_FILE)
def stash(call: Call, root: str) -> Effects:
    verb, *rest = call.operands if call.operands and call.dashes != 0 else ["push", *call.operands]
    if verb in ("push", "save") and not call.has("-p"):
        kinds = "staged" if call.has("-S") else _kinds(TRACKED, untracked=call.has("-u", "-a"), ignored=call.has("-a"))
        yield Stash(root, call.cwd, _pathspecs(call, rest) if verb == "push" else [], kinds)
        yield DONE
    elif verb in ("pop", "apply", "drop", "clear", "branch"):
        name = call.operand(2 if verb == "branch" else 1)
        number = name.removeprefix("refs/").removeprefix("stash@{").removesuffix("}") or "0"
        index = int(number[:6]) if number.isdecimal() and verb != "clear" else None
        if index is not None or verb in ("drop", "clear"):
            yield Unstash(root, index, apply=verb not in ("drop", "clear"), drop=verb != "apply")
        yield Exit(None)


@subcommand("worktree", "-f|--force -b= -B= --reason=")
def worktree(call: Call, root: str) -> Effects:
    verb, word, start = map(call.operand, range(3))
    if verb == "add" and word:
        yield MakeDirectory(word, UNREAD)
        yield MakeDirectory(child(word, ".git"))
        if name := call.value("-b") or call.value("-B"):
            yield SetRef(root, f"refs/heads/{name}", start or "HEAD", keeps_work=not call.has("-B"))
    elif verb == "move" and start:
        yield Move(word, start)
    elif verb == "remove" and word:
        named = [path for path in worktrees(call.disk.host, root) if path.endswith("/" + word)]
        path = call.path(word) if call.kind(word) or not named else named[0]
        if call.kind(child(path, ".git")) == "file" or not is_known(path):
            forced = f"{TRACKED} untracked repositories" if call.has("-f") else ""
            yield Discard(path, path, [], f"ignored directories {forced}")


@subcommand("submodule", "-f|--force --all -q|--quiet --recursive --init")
def submodule(call: Call, root: str) -> Effects:
    verb, *paths = call.operands or [""]
    modules = submodules(call.disk.host, root)
    if verb == "foreach":
        words = [word for word in call.args[call.args.index(verb) + 1 :] if word not in ("--recursive", "--quiet")]
        for module in modules or [root]:  # With none it runs nowhere, but the command may add one first.
            yield Code(cwd=module).of("shell", " ".join(words), label="git submodule foreach")
    elif verb in ("deinit", "update") and call.has("-f"):
        kinds = f"{TRACKED} untracked ignored directories" if verb == "deinit" else TRACKED
        for module in modules:
            if not paths or any(module.startswith(call.path(path)) for path in paths):
                yield Discard(module, module, [], kinds)
