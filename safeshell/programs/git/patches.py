"""The patches that a command makes with `git diff`, and what applying one does."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.programs.git import subcommand
from safeshell.programs.git.patch_secrets import revisions_and_paths
from safeshell.world.git_effects import TRACKED, VISIBLE, Apply, Diff, Discard, Export, Revert, diffs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

KEEP_A_PATCH_WHOLE = frozenset(
    """-p -u --patch --full-index --no-renames --no-textconv --no-prefix -M -W --function-context --no-function-context
    --abbrev --patience --histogram --minimal --no-compact-summary --no-exit-code --no-find-copies-harder
    --find-renames --find-copies --find-copies-harder --rename-empty --no-rename-empty --text --no-text --no-abbrev
    --indent-heuristic --no-indent-heuristic --default-prefix --no-relative --no-color-moved --no-color-moved-ws
    --patch-with-stat --patch-with-raw --pickaxe-all --pickaxe-regex --no-follow --textconv --diff-algorithm""".split()
)
APPLY = """-R|--reverse --check|--stat|--numstat|--summary --apply --cached --index -3|--3way --exclude= --include= -p=
    -C= -z --no-add --allow-binary-replacement --binary -N|--intent-to-add --unsafe-paths --ours --theirs --union
    --build-fake-ancestor= --whitespace= --ignore-space-change --ignore-whitespace --unidiff-zero --reject
    --allow-overlap -v|--verbose -q|--quiet --inaccurate-eof --recount --directory= --allow-empty"""


def diff_of_work(call: Call, git: Invocation) -> Diff | None:
    """What the call prints, if that is uncommitted work or all that some commits change."""
    if call.name == "show":
        return _shown_commit(call, git)
    if call.name != "diff" or call.has("--no-index", "--name-only", "--stat", "--quiet"):
        return None
    revisions, paths = revisions_and_paths(call)
    if len(revisions) > 1 or any(".." in word for word in revisions):
        return _diff_of_commits(call, git) if revisions == call.operands else None
    takes: Sequence[WorkKind] = TRACKED if revisions else ["edits"]
    made = Diff(git.root, call.cwd, paths, ["staged"] if call.has("--cached") else takes, new_patch(call))
    made.has_binaries = call.has("--binary")
    made.is_reversed = call.has("-R")
    made.marks = VISIBLE if revisions else ("", "intended")
    is_plain = KEEP_A_PATCH_WHOLE.issuperset(call.unlisted) and not call.has("-U", "-s") and revisions in ([], ["HEAD"])
    made.is_whole = is_plain and not _is_restyled(call, git)
    return made


def _diff_of_commits(call: Call, git: Invocation) -> Export | None:
    is_plain = KEEP_A_PATCH_WHOLE.issuperset(call.unlisted) and not call.has("-U", "-s", "-R", "--cached")
    span = "..".join(call.operands)
    if not is_plain or span.count("..") != 1 or _is_restyled(call, git):
        return None
    made = Export(git.root, [span], new_patch(call))
    made.is_whole = True
    made.has_binaries = call.has("--binary")
    return made


def _shown_commit(call: Call, git: Invocation) -> Export | None:
    """It is not relied on as a copy, but it may be applied in reverse."""
    revision = call.operand(0, "HEAD")
    if len(call.operands) > 1 or call.dashes is not None or ":" in revision or call.has("-s"):
        return None
    made = Export(git.root, [revision], new_patch(call))
    made.only_reads = True
    made.is_reversed = call.has("-R")
    return made


def _is_restyled(call: Call, git: Invocation) -> bool:
    """Whether the settings make it print something for people, which git can't apply."""
    colours = [*git.settings("color.ui", "=always"), *git.settings("color.diff", "=always")]
    if colours[-1:] == ["always"] and not call.has("--no-color"):
        return True
    variables = call.disk.host.environ.keys() | call.assigned().keys()
    return not call.has("--no-ext-diff") and bool(git.setting("diff.external") or "GIT_EXTERNAL_DIFF" in variables)


def new_patch(call: Call) -> str:
    """The same words may give another patch elsewhere, so each gets its own hole."""
    patch = unknown(" ".join(["git", call.name, *call.operands]))
    if diffs_in(call.disk, patch):
        return unknown(f"git {call.name} (step {len(call.disk.journal.events) + 1})")
    return patch


@subcommand("apply", APPLY)
def apply(call: Call, git: Invocation) -> Effects:
    only_looks = call.has("--check") and not call.has("--apply")
    if call.disk.journal.events and not only_looks and not call.has("--cached"):
        for effect in applied(call, call.operands, call.has("--reverse"), call.has("--index", "--3way")):
            if isinstance(effect, Discard) and effect.root != git.root:
                # Another repository's patch may bear on any file of this one.
                yield Discard(git.root, call.cwd, [], effect.takes, manner="edit", marks=effect.marks)
            else:
                yield effect


def applied(call: Call, files: list[str], in_reverse: bool, to_index: bool = False) -> Effects:
    """What a program does with the patches of uncommitted work in these files, or else in its input."""
    text = call.input(files)
    for made in diffs_in(call.disk, text) if not is_known(text) else ():
        if in_reverse == made.is_reversed:
            yield Apply(made)
        elif isinstance(made, Export):
            yield Revert(made.root, made.revisions, commits=False)
        elif made.stash is None and made.takes:
            takes = [kind for kind in made.takes if kind == "edits" or to_index]
            effect = Discard(made.root, made.cwd, made.pathspecs, takes, manner="edit", marks=made.marks)
            effect.git_dir = made.git_dir
            effect.source = "HEAD" if "staged" in made.takes else ""
            yield effect
