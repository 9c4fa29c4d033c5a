"""The git commands that move refs and rewrite history."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import UnanswerableError
from safeshell.programs.git import subcommand
from safeshell.programs.git.invocation import REJECTED
from safeshell.programs.git.operands import doubted
from safeshell.world.effects import DONE, Act, Run
from safeshell.world.git_effects import Rename, SetRef, Unstash, branch_ref, is_changed_by_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

LISTING = """-l|--list --show-current --format= --points-at|--forked= --sort= --color=? --column=? --omit-empty
    --merged|--no-merged|--contains|--no-contains|--with|--without=? -i|--ignore-case --create-reflog """
BRANCH = """-d|--delete -D -f|--force -m|--move -M -c|--copy -C -r|--remotes -a|--all -v|--verbose -q|--quiet
    -u|--set-upstream-to= --unset-upstream|--edit-description --set-upstream -t|--track=? --abbrev=? --delete-merged=
    --dry-run --recurse-submodules"""
# With any of these, the operands select what is listed.
LISTS = ("--list", "--show-current", "--points-at", "--merged")
BRANCH_MODES = (
    ("--delete", "-D"),
    ("--move", "-M"),
    ("--copy", "-C"),
    ("--set-upstream-to", "--unset-upstream"),
    LISTS,
)
TAG = """-d|--delete -f|--force -m|--message|-F|--file|-u|--local-user|--trailer|--cleanup= -a|--annotate -n=?
    -v|--verify -e|--edit -s|--sign"""

GC = """--prune=? --expire= -n|--dry-run -q|--quiet -v|--verbose --progress --exclude-promisor-objects --cruft
    --max-cruft-size= --aggressive --auto --detach --force --keep-largest-pack --expire-to= --skip-foreground-tasks"""


def set_branch(git: Invocation, name: str, target: str | None, is_forced: bool) -> SetRef:
    """As most commands do it: they refuse a branch that is checked out anywhere."""
    step = SetRef(git.root, branch_ref(name), target, keeps_work=not is_forced)
    step.refusal = git.unless([lambda now: now.is_in_use(step.ref)])
    return step


@subcommand("branch", LISTING + BRANCH)
def branch(call: Call, git: Invocation) -> Effects:
    names = call.operands
    is_forced = call.has("--force", "-D", "-M", "-C")
    if call.has("--delete-merged"):
        return  # Each branch's upstream has its commits.
    if len([mode for mode in BRANCH_MODES if call.has(*mode)]) > 1 or call.has("--dry-run"):
        yield REJECTED
    elif call.has("--delete", "-D"):
        for name in names if not call.has("--remotes") else ():  # The remote still has those.
            yield set_branch(git, name, None, is_forced)
    elif call.has("--move", "-M", "--copy", "-C") and names:
        old, new = ["HEAD", *names][-2:]
        git.refuses_if(lambda now: old == "HEAD" and now.is_detached)
        yield doubted(set_branch(git, new, branch_ref(old), is_forced), not call.has("--recurse-submodules"))
        if call.has("--move", "-M"):
            yield Rename(git.root, branch_ref(old), branch_ref(new))
    elif names and not call.has(*LISTS, "--all", "--remotes", "--set-upstream-to", "--unset-upstream"):
        step = set_branch(git, names[0], call.operand(1, "HEAD"), is_forced)
        yield doubted(step, not call.has("--track", "--set-upstream", "--recurse-submodules"))
        yield DONE
    elif call.wanted:
        from safeshell.programs.git.queries import ref_listing  # lazy

        yield from ref_listing(call, git)


@subcommand("tag", LISTING + TAG)
def tag(call: Call, git: Invocation) -> Effects:
    if call.has("--delete"):
        for name in call.operands if not call.has(*LISTS) else ():  # git refuses to do both.
            yield SetRef(git.root, f"refs/tags/{name}", None)
    elif call.operands and not call.has(*LISTS, "-n", "--verify"):
        ref = f"refs/tags/{call.operand(0)}"
        step = SetRef(git.root, ref, call.operand(1, "HEAD"), keeps_work=not call.has("--force"))
        yield doubted(step, call.has("--message") or not call.has("--annotate", "--sign", "--edit"))
        yield DONE
    elif call.wanted:
        from safeshell.programs.git.queries import ref_listing  # lazy

        yield from ref_listing(call, git)


@subcommand("update-ref", "-d -m= --stdin -z --no-deref --create-reflog -0|--batch-updates")
def update_ref(call: Call, git: Invocation) -> Effects:
    if call.has("--batch-updates") and not call.has("--stdin"):
        yield REJECTED
        return
    # Its arguments are read as one more of the instructions that standard input can give.
    instructions = [line.split() for line in call.lines("-")] if call.has("--stdin") else []
    instructions.append(["delete" if call.has("-d") else "update", *call.operands])
    if call.has("--stdin") and call.has("-z"):
        yield git.unknown("update-ref", "-z")
    yield from _update_refs(git, instructions)


@subcommand("refs", "--message= --ref-format=")
def refs(call: Call, git: Invocation) -> Effects:
    if call.operand(0) in ("update", "delete"):
        yield from _update_refs(git, [call.operands])
    elif call.operand(0) not in ("", "migrate", "verify", "list", "exists", "optimize", "create", "rename"):
        yield git.unknown("refs", call.operand(0))


def _update_refs(git: Invocation, instructions: list[list[str]]) -> Effects:
    for words in filter(None, instructions):
        verb, ref, target, *_ = [*words, "", ""]
        if verb in ("verify", "option") or verb.startswith("symref-"):
            continue
        if ref == "refs/stash":
            yield Unstash(git.root, None, apply=False, drop=True)
        elif ref or not is_known(verb):  # A line that we can't read may delete any ref.
            yield SetRef(git.root, ref or verb, target if verb in ("update", "create") else None)


@subcommand("bisect")
def bisect(call: Call, git: Invocation) -> Effects:
    if call.args[:1] == ["run"]:
        yield Run(call.args[1:], cwd=git.root)


@subcommand("reflog", "-n|--dry-run --expire= --expire-unreachable= --all")
def reflog(call: Call, _git: Invocation) -> Effects:
    if call.operand(0) in ("expire", "delete", "drop") and not call.has("--dry-run"):
        yield Act("git.history", "Expires reflog entries, which are the way back to dropped commits")


@subcommand("gc prune", GC)
def gc(call: Call, git: Invocation) -> Effects:
    expiry = call.value("--expire", "now") if call.name == "prune" else call.value("--prune")
    if not call.has("--prune") and not expiry:
        expiry = git.setting("gc.pruneexpire") or ""
    prunes_all = expiry in ("now", "all") and not call.has("--dry-run")
    if prunes_all and (call.name == "prune" or _may_have_lost_objects(call, git)):
        yield Act("git.history", "Deletes unreachable objects at once, dropped stashes and lost commits among them")


def _may_have_lost_objects(call: Call, git: Invocation) -> bool:
    """Whether there may be a commit or a file's content that no ref, reflog or index leads to."""
    if not is_known(git.root) or is_changed_by_git(call.disk) or call.disk.journal.changes or not git.real.exists:
        return True
    if git.may_set("expire") and any("expire" in key for key in git.setting_names()):
        return True  # It may empty the reflogs first.
    try:
        listing = git.real.tell("fsck", "--connectivity-only", "--dangling", "--no-progress")
    except UnanswerableError:
        return True
    return "dangling commit" in listing or "dangling blob" in listing or "dangling tag" in listing


@subcommand("filter-branch filter-repo", "--analyze --dry-run --version")
def filter_history(call: Call, _git: Invocation) -> Effects:
    if not call.has("--analyze", "--dry-run", "--version"):
        yield Act("git.history", "Rewrites the repository's whole history")
