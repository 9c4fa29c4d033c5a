"""The git commands that keep uncommitted work: in the index, a commit, a stash, or under another name."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.options import number
from safeshell.base.paths import AWAY, child
from safeshell.programs.git import subcommand
from safeshell.programs.git.operands import FROM_FILE, doubted, pathspecs, tidying
from safeshell.world.effects import DONE, Exit, Move, Print, Publish
from safeshell.world.git_effects import (
    BLOCKING,
    TRACKED,
    UNTRACKED,
    Checkout,
    Commit,
    Diff,
    Intend,
    SetRef,
    Stage,
    Stash,
    Switch,
    Unstash,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

HUNKS = " -U|--unified= --inter-hunk-context="
ADD = """-A|--all -u|--update -f|--force -n|--dry-run -N|--intent-to-add -p|--patch -i|--interactive -e|--edit --chmod=
    --refresh --resolved -v|--verbose --ignore-errors --sparse"""
COMMIT = """-a|--all --amend -m|--message= -F|--file= --dry-run|--short|--porcelain|--long -i|--include -S|--gpg-sign=?
    -u=? -p|--patch|--interactive -C|--reuse-message|-c|--reedit-message|--fixup|--squash|--author|--date=
    -t|--template|--trailer|--cleanup= -q|--quiet -v|--verbose -s|--signoff -n|--no-verify -e|--edit -o|--only
    --allow-empty --allow-empty-message --reset-author --status"""
STASH = """-u|--include-untracked -a|--all -k|--keep-index -S|--staged -p|--patch -m|--message= -q|--quiet --index
    --auto-advance --binary --label-ours= --label-theirs= --label-base="""
KEEP_A_STASH_WHOLE = ("--no-keep-index", "--no-quiet", "--no-patch", "--no-staged")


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
        yield doubted(Stage(git.root, call.cwd, paths, takes), _is_plain(call) and not has_misfit)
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
    yield doubted(step, _is_plain(call) and not _has_misfit(call, paths))
    yield DONE


def _has_misfit(call: Call, paths: list[str]) -> bool:
    """Whether git refuses a commit for its options."""
    if call.has("--reset-author") and not call.has("--amend", "--reuse-message"):
        return True
    if paths:
        return call.has("--all") or (call.has("--include") and call.has("--only"))
    return call.has("--include", "--only")


def _is_plain(call: Call) -> bool:
    return not call.unlisted and not call.has("--patch", "--unified", "--inter-hunk-context")


@subcommand("stash", STASH + HUNKS + FROM_FILE)
def stash(call: Call, git: Invocation) -> Effects:
    has_verb = call.operands and call.dashes != 0
    verb, *rest = call.operands if has_verb else ["push", *call.operands]
    if verb == "show" and call.wanted:
        yield from _show_stash(call, git)
    elif verb not in ("list", "show", "store", "create", "export", "import"):
        yield from git.unknown_options(call)
    if verb in ("push", "save") and not call.has("--patch"):
        paths = pathspecs(call, rest) if verb == "push" else []  # The words after `save` are a message.
        yield from _push_stash(call, git, paths)
        yield DONE
    elif verb in ("drop", "clear"):
        index = _stash_index(call.operand(1)) if verb == "drop" else None
        yield Unstash(git.root, index, apply=False, drop=True)  # One that we can't tell may be any.
        yield Exit(None)
    elif verb in ("pop", "apply", "branch"):
        index = _stash_index(call.operand(2 if verb == "branch" else 1))
        if verb == "branch" and index is not None and call.operand(1):
            yield from _branch_at(git, call.operand(1), f"stash@{{{index}}}^")
        if index is not None:
            yield Unstash(git.root, index, apply=True, drop=verb != "apply")
        yield Exit(None)


def _push_stash(call: Call, git: Invocation, paths: list[str]) -> Effects:
    kinds = _stashed_kinds(call)
    git.refuses_if(lambda now: now.has("conflict") or (now.has("intended") and not call.has("--staged")))
    if not call.has("--staged") and (not paths or call.has("--keep-index")):
        step = tidying(git, lambda now: now.has_work(kinds) or call.disk.journal.changes)
        step.cwd = call.cwd
        step.pathspecs = paths
        yield step
    has_misfit = call.has("--staged") and call.has("--all", "--include-untracked")
    has_negation = any(name.startswith("--no-") and name not in KEEP_A_STASH_WHOLE for name, _ in call.given)
    yield doubted(Stash(git.root, call.cwd, paths, kinds), _is_plain(call) and not has_misfit and not has_negation)


def _branch_at(git: Invocation, name: str, base: str) -> Effects:
    git.refuses_if(lambda now: not now.git.stashes() or now.has("conflict") or now.is_blocked(base, BLOCKING))
    yield Checkout(git.root, base)
    yield SetRef(git.root, f"refs/heads/{name}", base, keeps_work=True)
    yield Switch(git.root, name)


def _show_stash(call: Call, git: Invocation) -> Effects:
    from safeshell.programs.git.patches import new_patch  # lazy

    index = _stash_index(call.operand(1))
    if call.has("--patch") and not call.unlisted and not call.has("--unified") and index is not None:
        made = Diff(git.root, call.cwd, [], _stashed_kinds(call), new_patch(call))
        made.stash = index
        made.is_whole = True
        made.has_binaries = call.has("--binary")
        yield made
        yield Print(made.patch)


def _stashed_kinds(call: Call) -> Sequence[WorkKind]:
    if call.has("--staged"):
        return ["staged"]
    if call.last("--all", "--include-untracked") == "--all":
        return TRACKED + UNTRACKED
    return [*TRACKED, "untracked"] if call.has("--include-untracked") else TRACKED


def _stash_index(name: str) -> int | None:
    """The 2 of `stash@{2}` or `2`; 0 for no name, and None if it is named in another way."""
    digits = name.removeprefix("refs/").removeprefix("stash@{").removesuffix("}") or "0"
    return number(digits, 0) if digits.isdecimal() else None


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
