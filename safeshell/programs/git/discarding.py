"""The other git commands that can discard uncommitted work."""

from __future__ import annotations

from safeshell.programs.git import subcommand
from safeshell.programs.git.invocation import REJECTED
from safeshell.programs.git.operands import FROM_FILE, RECURSE, doubted, into_submodules, pathspecs
from safeshell.programs.git.switching import reset_merge
from safeshell.world.effects import Exit, Write
from safeshell.world.git_effects import (
    HIDDEN,
    ORDINARY,
    TRACKED,
    UNCONFLICTED,
    UNTRACKED,
    Checkout,
    Discard,
    Unstage,
    Watch,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

READ_TREE = """-u -m -i --reset -n|--dry-run --prefix= --super-prefix= --index-output= --empty -v|--verbose --trivial
    --aggressive --exclude-per-directory= --no-sparse-checkout --debug-unpack -q|--quiet"""
CHECKOUT_INDEX = """-f|--force -a|--all --prefix= --stdin -z --ignore-skip-worktree-bits -q|--quiet -n|--no-create
    -u|--index --temp --stage="""


@subcommand("clean", "-f|--force -n|--dry-run -i|--interactive -d -x -X -e|--exclude= -q|--quiet")
def clean(call: Call, git: Invocation) -> Effects:
    if call.has("--dry-run") or (call.has("--interactive") and not call.stdin):
        return
    if not call.has("--force", "--interactive") and git.is_on("clean.requireforce", default=True):
        return
    takes: Sequence[WorkKind] = UNTRACKED if call.has("-x") else ["untracked"]
    negated = [rule.removeprefix("!") for rule in call.values("--exclude") if rule.startswith("!")]
    added = [rule for rule in call.values("--exclude") if not rule.startswith("!")]
    # The patterns add to what is ignored, so they spare files unless only ignored ones go.
    excluded, exposed = (negated, added) if call.has("-X") else (added, negated)
    if call.has("-X"):
        takes = ["ignored"]
    for step in [
        Discard(git.root, call.cwd, call.operands or ["."], takes, excluded=[] if exposed else excluded),
        *[Discard(git.root, call.cwd, _pathspecs_for(rule), UNTRACKED) for rule in exposed],
    ]:
        step.manner = "clean"
        step.directories = call.has("-d") or bool(call.operands)
        step.repositories = len(call.values("--force")) > 1
        yield step


def _pathspecs_for(rule: str) -> list[str]:
    """Those that select at least what a rule of .gitignore does."""
    name = rule.strip("/")
    return [f":/{name}", f":/{name}/*", f":/*/{name}", f":/*/{name}/*"]


@subcommand("rm", "-f|--force -r -n|--dry-run --cached -q|--quiet --ignore-unmatch --sparse" + FROM_FILE)
def rm(call: Call, git: Invocation) -> Effects:
    paths = pathspecs(call, call.operands)
    if not paths or call.has("--dry-run"):
        return
    if not call.has("-r"):
        folders = [call.path(word) for word in paths if call.kind(word) == "dir"]
        folders = [path for path in folders if path == git.root or not call.kind(path + "/.git")]
        # A folder with nothing tracked in it matches nothing, and that can be ignored.
        if (folders or ":/" in paths) and (len(paths) == 1 or not call.has("--ignore-unmatch")):
            yield Exit(None) if call.has("--ignore-unmatch") else REJECTED
            return
    if call.has("--cached"):
        is_plain = call.has_only("--cached", "-r", "--force", "--quiet", "--ignore-unmatch", "--pathspec-from-file")
        yield doubted(Unstage(git.root, call.cwd, paths, removes=True), is_plain)
        return
    # Without force, it refuses a file whose edits it sees.
    marks = ORDINARY if call.has("--force") else ("conflict", "assumed")
    if call.has("--sparse"):
        marks = (*marks, "skipped")
    step = Discard(git.root, call.cwd, paths, TRACKED, removes=True, marks=marks)
    if not call.has("--force"):
        git.refuses_if(lambda now: now.has("intended", among=step) or now.has_edits(step))
    yield step
    if call.kind(git.root + "/.gitmodules"):
        from safeshell.programs.git.modules import evicted, selected_modules  # lazy

        for module in selected_modules(call, git, paths):
            yield from evicted(git, module, call.has("--force"))


@subcommand("read-tree", READ_TREE + RECURSE)
def read_tree(call: Call, git: Invocation) -> Effects:
    if call.has("--dry-run") or (call.has("--empty") and call.operands):
        return
    source = call.operands[-1] if call.operands else ""
    git.refuses_if(lambda now: now.lacks(source))
    if not call.has("-u"):
        yield doubted(
            Unstage(git.root, git.root, [], removes=call.has("--empty"), source=source), call.has_only("--empty")
        )
        if not call.has("-m", "--reset"):  # The index is made afresh, with no mark.
            yield Watch(git.root)
        return
    if call.has("--reset"):
        git.refuses_if(lambda now: now.is_blocked(source, HIDDEN, by_untracked=False))
        yield Discard(git.root, call.cwd, [], TRACKED, source=source)
    elif call.has("-m"):
        git.refuses_if(lambda now: now.has("conflict"))
        if len(call.operands) == 1:
            yield from reset_merge(git, source)
    yield Checkout(git.root, source)
    yield from into_submodules(call, git, [], source, is_forced=call.has("--reset") or len(call.operands) == 1)


@subcommand("checkout-index", CHECKOUT_INDEX)
def checkout_index(call: Call, git: Invocation) -> Effects:
    is_mixed = [call.has("--all"), call.has("--stdin"), bool(call.operands)].count(True) > 1  # git refuses that.
    if not call.has("--force") or call.has("--temp") or is_mixed:
        return
    # It takes names of files, not pathspecs.
    names = [f":(literal){word}" for word in call.operands if call.kind(word) != "dir"]
    paths = ["."] if call.has("--all", "--stdin") else names
    if prefix := call.value("--prefix"):
        for name in git.real.names("ls-files", "--", *names) if paths else ():
            path = prefix + name if prefix.startswith("/") else f"{git.root}/{prefix}{name}"
            if call.kind(path):
                yield Write(path)
    elif paths:
        marks = ORDINARY if call.has("--stage") else UNCONFLICTED
        if call.has("--ignore-skip-worktree-bits"):
            marks = (*marks, "skipped")
        yield Discard(git.root, call.cwd, paths, ["edits"], marks=marks)


@subcommand("update-index", "--no-skip-worktree --force-remove --cacheinfo= --chmod= --index-version=")
def update_index(call: Call, git: Invocation) -> Effects:
    if call.has("--no-skip-worktree"):
        yield Watch(git.root)
    if call.has("--force-remove"):
        yield Unstage(git.root, call.cwd, call.operands, removes=True)


@subcommand("merge-file", "-p|--stdout --object-id --theirs -L= --diff-algorithm= --marker-size=")
def merge_file(call: Call, git: Invocation) -> Effects:
    if call.operands and not call.has("--stdout", "--object-id"):
        if call.has("--theirs"):  # Where the two clash, the file's own lines go.
            yield Discard(git.root, call.cwd, [f":(literal){call.operand(0)}"], ["edits"], manner="edit")
        yield Write(call.operand(0), None, "edit")
