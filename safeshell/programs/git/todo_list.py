"""The commits that an editor takes off the list of an interactive rebase, as `GIT_SEQUENCE_EDITOR='sed -i 2d'` does."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.host.git import MAX_COMMITS
from safeshell.programs.git.settings import RUN_BY_VARIABLE
from safeshell.world.effects import Code, Write
from safeshell.world.git_effects import Drop
from safeshell.world.repository import Made, Repository, ancestry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

KEEPING = ("pick", "p", "reword", "r", "edit", "e", "squash", "s", "fixup", "f")
HELP = "\n# Commands:\n#\n"  # git's list ends in comments, so its last line is no commit.
SHORTEST_ID = 4
NEW_COMMIT = "fffffff"  # for the id of one that the command is still to make


def dropped_by_editor(call: Call, git: Invocation, upstream: str) -> Effects:
    """Follows the editor on a list like git's, and looks at what it leaves."""
    editor = _editor(call, git)
    if editor in ("", ":", "true") or not is_known(git.root):
        return
    commits, new_count = _listed(Repository(call.disk, git.root, git.git_dir), upstream)
    lines = [_line(call, words) for words in [*commits.values(), *[f"{NEW_COMMIT} new"] * new_count]]
    listing = "".join(lines) + HELP
    path = f"/tmp/git-rebase-todo.{call.disk.journal.count}"
    yield Write(path, listing)
    yield Code([path], stdin="", capture=True, env=dict.fromkeys(RUN_BY_VARIABLE)).of("shell", editor + ' "$@"')
    text = call.latest_disk().read(path) or ""
    kept = _kept_ids(text)
    if kept is None:
        return
    dropped = [commit for commit in commits if not commit.startswith(tuple(kept))]
    is_shorter = bool(dropped) or kept.count(NEW_COMMIT) < new_count
    is_exact = is_known(text + upstream) and not new_count and not _may_be_in_another_order(call, git, len(commits))
    if is_shorter and is_exact:
        for commit in dropped:
            yield Drop(git.root, "HEAD", commit, commit + "^")
    elif is_shorter or (text == listing and "drop" in editor):  # An edit that we can't work out changes nothing here.
        yield Drop(git.root, "HEAD", "HEAD", upstream)


def _line(call: Call, words: str) -> str:
    _, _, subject = words.partition(" ")
    verb, is_marked, _ = subject.partition("! ")
    is_folded = call.has("--autosquash") and is_marked and verb in ("fixup", "squash")
    return f"{verb if is_folded else 'pick'} {words}\n"


def _kept_ids(text: str) -> list[str] | None:
    """As they are written in a list. None if it has no steps, since git then gives up."""
    steps = [words for line in text.splitlines() if (words := line.split()) and not line.startswith("#")]
    if not steps:
        return None
    # An option may come before the id, as in `fixup -C`.
    return [word for verb, *words in steps if verb in KEEPING for word in words[:2] if len(word) >= SHORTEST_ID]


def _editor(call: Call, git: Invocation) -> str:
    """The first that git finds. Of those that are also for messages, only one that the command names counts."""
    assigned = call.assigned()
    own = call.environment().get("GIT_SEQUENCE_EDITOR") or git.setting("sequence.editor")
    return own or assigned.get("GIT_EDITOR") or git.given("core.editor") or assigned.get("EDITOR") or ""


def _listed(repository: Repository, upstream: str) -> tuple[dict[str, str], int]:
    """The words of each commit by its id, the oldest first; and how many more the command makes before."""
    tip, base = repository.real_commit("HEAD"), repository.real_commit(upstream)
    commits = repository.git.unreachable([tip], filter(None, [base])) if tip else []
    made = [commit for commit in ancestry([repository.resolve("HEAD")]) if isinstance(commit, Made)]
    return {commit.id: commit.words for commit in reversed(commits) if len(commit.parents) < 2}, len(made)


def _may_be_in_another_order(call: Call, git: Invocation, count: int) -> bool:
    """Whether git's list may differ from ours, so that another line is the one that goes."""
    is_rearranged = call.has("--autosquash", "--rebase-merges", "--exec", "--update-refs")
    is_set_to = git.may_set("autosquash", "rebasemerges", "updaterefs", "instructionformat")
    return is_rearranged or is_set_to or count >= MAX_COMMITS
