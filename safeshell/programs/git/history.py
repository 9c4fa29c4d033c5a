"""The git commands that move refs and rewrite history."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.programs.git import subcommand
from safeshell.world.effects import DONE, Act, Code, Run
from safeshell.world.git_effects import Merge, SetRef, Unstash, branch_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# With any of these, the operands select what is listed.
LISTING = """-l|--list|-a|--all|-v|--verbose --show-current --format= --points-at|--sort=
    --merged|--no-merged|--contains|--no-contains=? """
BRANCH = "-d|--delete -D -f|--force -m|--move -M -c|--copy -C -r|--remotes -u|--set-upstream-to= --unset-upstream"
TAG = "-d|--delete -f|--force -m|--message|-F|--file|-u= -a|--annotate -n=?"


def _lists(call: Call) -> bool:
    return call.has("--list", "--show-current", "--format", "--points-at", "--merged")


@subcommand("branch", LISTING + BRANCH)
def branch(call: Call, git: Invocation) -> Effects:
    names = call.operands
    is_forced = call.has("--force", "-D", "-M", "-C")
    if call.has("--delete", "-D"):
        for name in names:
            if call.has("--remotes"):  # The remote still has it.
                yield SetRef(git.root, f"refs/remotes/{name}", None, keeps_work=True)
            else:
                yield SetRef(git.root, branch_ref(name), None, keeps_work=not is_forced)
    elif call.has("--move", "-M", "--copy", "-C") and names:
        old, new = ["HEAD", *names][-2:]
        yield SetRef(git.root, branch_ref(new), old, keeps_work=not is_forced)
        if call.has("--move", "-M") and old not in ("HEAD", new):
            yield SetRef(git.root, branch_ref(old), None, keeps_work=True)
    elif names and not _lists(call) and not call.has("--set-upstream-to", "--unset-upstream"):
        yield SetRef(git.root, branch_ref(names[0]), call.operand(1, "HEAD"), keeps_work=not is_forced)
        yield DONE
    elif call.wanted:
        from safeshell.programs.git.queries import listing  # lazy

        # A format given by the user comes later, and wins.
        form = [] if call.has("--show-current") else ["--format=%(HEAD) %(refname:short)", "--list"]
        yield from listing(call, git, form)


@subcommand("tag", LISTING + TAG)
def tag(call: Call, git: Invocation) -> Effects:
    if call.has("--delete"):
        for name in call.operands:
            yield SetRef(git.root, f"refs/tags/{name}", None)
    elif call.operands and not _lists(call) and not call.has("-n"):
        ref = f"refs/tags/{call.operand(0)}"
        yield SetRef(git.root, ref, call.operand(1, "HEAD"), keeps_work=not call.has("--force"))
        yield DONE


@subcommand("update-ref", "-d -m= --stdin --no-deref")
def update_ref(call: Call, git: Invocation) -> Effects:
    # Its arguments are read as one more of the instructions that standard input can give.
    instructions = [line.split() for line in call.lines("-")] if call.has("--stdin") else []
    instructions.append(["delete" if call.has("-d") else "update", *call.operands])
    for words in filter(None, instructions):
        verb, ref, target, *_ = [*words, "", ""]
        if ref == "refs/stash":
            yield Unstash(git.root, None, apply=False, drop=True)
        elif ref or not is_known(verb):  # A line that we can't read may delete any ref.
            yield SetRef(git.root, ref or verb, target if verb in ("update", "create") else None)


@subcommand("merge", "-m= -F= -s|--strategy= -X|--strategy-option= --abort --into-name=")
def merge(call: Call, git: Invocation) -> Effects:
    for source in call.operands:
        yield Merge(git.root, source)
    yield DONE


@subcommand("rebase", "-x|--exec= --onto= -s|--strategy= -X|--strategy-option=")
def rebase(call: Call, git: Invocation) -> Effects:
    for code in call.values("--exec"):
        yield Code(cwd=git.root).of("shell", code, label="git rebase --exec")
    if call.operands:
        yield Merge(git.root, call.operand(0))


@subcommand("bisect")
def bisect(call: Call, git: Invocation) -> Effects:
    if call.args[:1] == ["run"]:
        yield Run(call.args[1:], cwd=git.root)


@subcommand("reflog", "-n|--dry-run --expire= --expire-unreachable= --all")
def reflog(call: Call, _git: Invocation) -> Effects:
    if call.operand(0) in ("expire", "delete", "drop") and not call.has("--dry-run"):
        yield Act("git.history", "Expires reflog entries, which are the way back to dropped commits")


@subcommand("gc prune", "--prune=? --expire= -n|--dry-run")
def gc(call: Call, _git: Invocation) -> Effects:
    expiry = call.value("--expire", "now") if call.name == "prune" else call.value("--prune")
    if expiry in ("now", "all") and not call.has("--dry-run"):
        yield Act("git.history", "Deletes unreachable objects at once, dropped stashes and lost commits among them")


@subcommand("filter-branch filter-repo", "--analyze --dry-run --version")
def filter_history(call: Call, _git: Invocation) -> Effects:
    if not call.has("--analyze", "--dry-run", "--version"):
        yield Act("git.history", "Rewrites the repository's whole history")
