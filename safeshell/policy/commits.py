"""Judges what a commit or a push adds to a history: a known secret, or a key of unmistakable shape, in any file."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, labels
from safeshell.base.paths import AWAY
from safeshell.host import git_additions
from safeshell.host.known_values import known_to
from safeshell.known.keys import keys_by_shape
from safeshell.known.secrets import is_secret
from safeshell.world import additions
from safeshell.world.git_effects import Commit, Push, Stage
from safeshell.world.staging import selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.policy.judge import Judge
    from safeshell.world.additions import Added
    from safeshell.world.git_effects import GitStep

BEFORE_COMMIT = "Have the code read it from the environment or an ignored file, and stage the file again."
BEFORE_PUSH = "Take it out of the commits that aren't pushed yet. A later commit that removes it is not enough."


def review_commit(judge: Judge, commit: Commit) -> None:
    if not _is_here(commit):
        return
    base = additions.base_of(commit, is_pushed=any(isinstance(effect, Push) for effect in judge.trace.effects))
    added = additions.added_by_commit(commit, base)

    def bases() -> list[str]:
        return list(filter(None, [base, commit.git.commit("MERGE_HEAD")]))

    if found := _secrets_in(judge, commit, added, bases):
        judge.flag("secret.publish", commit, "Commits a secret", found, BEFORE_COMMIT)
    message = " ".join(commit.at.words)
    known_to(judge.host).require_all()
    if said := keys_by_shape(message) | known_to(judge.host).found_in(message):
        judge.flag("secret.publish", commit, "Puts a secret into a commit message", list(said.values()))


def review_push(judge: Judge, push: Push) -> None:
    """The commits that the command itself makes are judged as it makes them."""
    if not _is_here(push) or not (tips := additions.pushed_tips(push)):
        return
    added = additions.added_by_push(push, tips)
    if found := _secrets_in(judge, push, added, lambda: git_additions.pushed_bases(push.git, tips)):
        judge.flag("secret.publish", push, "Pushes a commit with a secret", found, BEFORE_PUSH)


def _is_here(step: GitStep) -> bool:
    return bool(step.root) and is_known(step.root + step.git_dir) and not step.root.startswith(AWAY)


def _secrets_in(judge: Judge, step: GitStep, added: Iterable[Added], bases: Callable[[], list[str]]) -> list[str]:
    """Names each secret and its file. One that the `bases` hold already is not being added."""
    journal = judge.trace.journal
    known = known_to(judge.host)
    found: dict[str, list[str]] = {}  # by value
    named = []
    for file in added:
        known.require_all()
        text = journal.hidden.real(file.text) if journal.hides_in(file.text) else file.text
        name = judge.zones.name(file.path) if labels(text, SECRET) else ""
        named += [f"{name} ({label})" for label in labels(text, SECRET)]
        secrets = keys_by_shape(text) | known.found_in(text)
        if secrets and is_secret(file.path) and _is_flagged_as_staged(step, file.path):
            continue
        for value, what in secrets.items():
            found.setdefault(value, []).append(f"{judge.zones.name(file.path)} ({what})")
    old = git_additions.held_by(step.git, bases(), found) if found else set()
    return named + [name for value, names in found.items() if value not in old for name in names]


def _is_flagged_as_staged(step: GitStep, path: str) -> bool:
    """Whether this command has added a new file of secrets, which is a finding of its own."""
    stages = [one for one in additions.earlier_steps(step) if isinstance(one, Stage) and "untracked" in one.takes]
    is_selected = isinstance(step, Commit) and step.git.exists and any(selection(stage)(path) for stage in stages)
    return is_selected and path in additions.untracked(stages[-1])
