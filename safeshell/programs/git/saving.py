"""The git commands that keep uncommitted work: in the index, in a commit, or under another name."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import AWAY, child
from safeshell.programs.git import subcommand
from safeshell.programs.git.operands import FROM_FILE, HUNKS, doubted, pathspecs, takes_whole_files
from safeshell.world.effects import DONE, Move, Publish
from safeshell.world.git_effects import TRACKED, UNTRACKED, Commit, Intend, Stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

ADD = """-A|--all -u|--update -f|--force -n|--dry-run -N|--intent-to-add -p|--patch -i|--interactive -e|--edit --chmod=
    --refresh --resolved -v|--verbose --ignore-errors --sparse"""
COMMIT = """-a|--all --amend -m|--message= -F|--file= --dry-run|--short|--porcelain|--long -i|--include -S|--gpg-sign=?
    -u=? -p|--patch|--interactive -C|--reuse-message|-c|--reedit-message|--fixup|--squash|--author|--date=
    -t|--template|--trailer|--cleanup= -q|--quiet -v|--verbose -s|--signoff -n|--no-verify -e|--edit -o|--only
    --allow-empty --allow-empty-message --reset-author --status"""


@subcommand("add stage", ADD + HUNKS + FROM_FILE)
def add(call: Call, git: Invocation) -> Effects:
    paths = pathspecs(call, call.operands)
    adds_all_of_each = not call.has("--dry-run", "--intent-to-add", "--patch", "-i", "-e", "--refresh", "--resolved")
    if adds_all_of_each and (paths or call.has("--all", "--update")):
        # Without force, what a folder brings depends on .gitignore, which the policy looks into.
        added_whole = [word for word in paths if call.has("--force") or call.kind(word) == "file"]
        if taints := "".join(map(call.taints, added_whole)):
            yield Publish(taints, "git")
        takes: list[WorkKind] = ["edits"]
        if not call.has("--update"):
            takes.append("untracked")
        if call.has("--force"):
            takes.append("ignored")
        has_misfit = call.has("--all") and call.has("--update")
        yield doubted(Stage(git.root, call.cwd, paths, takes), takes_whole_files(call) and not has_misfit)
    elif call.has("--intent-to-add") and not call.has("--dry-run", "--update") and (paths or call.has("--all")):
        yield Intend(git.root, call.cwd, paths, UNTRACKED if call.has("--force") else ["untracked"])
    yield DONE


@subcommand("commit", COMMIT + HUNKS + FROM_FILE)
def commit(call: Call, git: Invocation) -> Effects:
    if call.has("--dry-run"):
        return
    message = "".join([*call.values("--message"), *map(call.taints, call.values("--file"))])
    if not is_known(message):
        yield Publish(message, "a commit message")
    paths = pathspecs(call, call.operands)
    takes: Sequence[WorkKind] = TRACKED if call.has("--all") or (paths and not call.has("--patch")) else ["staged"]
    git.refuses_if(lambda now: not paths and not call.has("--all", "--patch") and now.has("conflict"))
    if call.has("--amend") and call.disk.possibly:
        from safeshell.programs.git.uncommitting import dropped_since  # lazy

        yield from dropped_since(call, git, "HEAD^")
    step = Commit(git.root, call.cwd, paths, takes, amend=call.has("--amend"))
    step.includes_staged = call.has("--include")
    yield doubted(step, takes_whole_files(call) and not _has_misfit(call, paths))
    yield DONE


def _has_misfit(call: Call, paths: list[str]) -> bool:
    """Whether git refuses a commit for its options."""
    if call.has("--reset-author") and not call.has("--amend", "--reuse-message"):
        return True
    if paths:
        return call.has("--all") or (call.has("--include") and call.has("--only"))
    return call.has("--include", "--only")


@subcommand("mv", "-f|--force -n|--dry-run -k -t= -T")
def mv(call: Call, git: Invocation) -> Effects:
    from safeshell.programs.files import placements  # lazy

    if call.has("--dry-run"):
        return
    for source, target in placements(call):
        if (call.has("--force") or not call.kind(target)) and not _has_conflict(call, git, source):
            yield Move(source, target)
            yield Stage(git.root, call.cwd, [f":(literal){target}"], [])  # The name is staged, but none of the work.


def _has_conflict(call: Call, git: Invocation, word: str) -> bool:
    """Whether a file is in a conflict that no earlier step may have resolved. git doesn't move such a file."""
    if not is_known(git.root) or git.root.startswith(AWAY) or call.disk.journal.events:
        return False
    conflicts = [child(git.root, entry.partition("\t")[2]) for entry in git.real.names("ls-files", "--unmerged")]
    return call.path(word, follow=False) in conflicts
