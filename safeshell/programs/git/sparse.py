"""git sparse-checkout. A folder that leaves the cone goes whole, with its ignored files, unless git sees work in it."""

from __future__ import annotations

from functools import partial

from safeshell.base.holes import is_known
from safeshell.base.paths import lineage, normal, parent
from safeshell.programs.git import subcommand
from safeshell.world.git_effects import HIDDEN, Discard, Unstage, Watch, steps_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.programs.git.refusals import Facts
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SPARSE = """--cone --no-cone --sparse-index --skip-checks --stdin -n|--dry-run -f|--force -v|--verbose -z
    --rules-file="""


@subcommand("sparse-checkout", SPARSE)
def sparse_checkout(call: Call, git: Invocation) -> Effects:
    verb, *words = call.operands or ["list"]
    if verb in ("list", "check-rules") or call.has("--dry-run"):
        return
    if verb not in ("set", "add", "init", "reapply", "clean", "disable"):
        yield git.unknown("sparse-checkout", verb)
        return
    yield from _narrowed(call, git, verb, words)
    yield Watch(git.root)


def _narrowed(call: Call, git: Invocation, verb: str, words: list[str]) -> Effects:
    may_be_new = any(isinstance(step, Watch) for _, step in call.disk.journal.events)
    is_sparse = git.is_on("core.sparsecheckout", default=False)
    needs_a_cone = verb in ("add", "reapply", "clean") and not is_sparse and not may_be_new
    has_cone = call.has("--cone") or not is_sparse or git.is_on("core.sparsecheckoutcone", default=False)
    if verb == "disable" or needs_a_cone or not is_known(git.root):
        return
    if verb == "clean" and not call.has("--force") and git.is_on("clean.requireforce", default=True):
        return
    words = call.lines("-") if call.has("--stdin") else words
    if call.has("--no-cone") or not has_cone:  # The words are then patterns as in .gitignore, for the files that stay.
        is_plain = verb == "set" and all(is_known(word) and not word.startswith("!") for word in words)
        yield _staged_alone(git, [], staying=words if is_plain else [])
        return
    cone = {normal(word.lstrip("/"), call.path(".")) for word in words if is_known(word)}
    if verb != "set" and is_sparse:
        cone.update(normal(line, git.root) for line in git.real.tell("sparse-checkout", "list").splitlines())
    takes: Sequence[WorkKind] = ("edits", "ignored", "untracked") if verb == "clean" else ("edits", "ignored")
    folders = _outside(call, git, cone)
    if folders:
        yield _staged_alone(git, [f":(literal){folder}" for folder in folders])
    for folder in folders:
        step = Discard(git.root, git.root, [f":(literal){folder}"], takes, marks=["skipped"], directories=True)
        step.manner = "evict"
        if verb != "clean":
            step.refusal = git.unless([partial(_is_left_alone, folder)])
        yield step


def _staged_alone(git: Invocation, pathspecs: list[str], staying: Sequence[str] = ()) -> Discard:
    """What is staged in the files that leave is then in the index alone, so it goes if a later step resets that."""
    staged = Discard(git.root, git.root, pathspecs, ["staged"], marks=[""], excluded=staying)
    staged.refusal = lambda step: not any(isinstance(later, Unstage) for later in steps_after(step.at.disk))
    return staged


def _outside(call: Call, git: Invocation, cone: set[str]) -> list[str]:
    """The topmost tracked folders that are there now, and that neither are in the cone nor lead to it."""
    on_the_way = {above for folder in cone for above in lineage(parent(folder))} | {git.root}
    tracked = {above for name in git.real.names("ls-files") for above in lineage(parent(f"{git.root}/{name}"))}
    outside = [folder for folder in tracked - on_the_way if parent(folder) in on_the_way]
    return sorted(folder for folder in outside if cone.isdisjoint(lineage(folder)) and call.kind(folder) == "dir")


def _is_left_alone(folder: str, now: Facts) -> bool:
    unseen = set(now.paths(*HIDDEN))
    seen = [path for path, kinds in now.git.work().items() if kinds & {"edits", "untracked"} and path not in unseen]
    return now.has("conflict") or any(path.startswith(folder + "/") for path in seen)
