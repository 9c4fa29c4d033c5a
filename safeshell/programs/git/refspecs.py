"""The refspecs that overwrite or prune this repository's own branches and tags."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.host.git_history import local_tags
from safeshell.programs.git.history import set_branch
from safeshell.programs.git.remotes import LOCAL_TARGETS, remote_of
from safeshell.world.git_effects import SetRef, branch_ref, is_changed_by_git
from safeshell.world.nearby import nearby_remote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import Push

TAGS = "refs/tags/*:refs/tags/*"


def fetched(call: Call, git: Invocation) -> Effects:
    """The remote's branches are taken to be as they were last fetched."""
    remote = remote_of(call, git)
    refspecs = [] if call.has("--multiple") else call.operands[1:]
    if call.has("--stdin"):
        refspecs += call.lines("-")
    if refspecs:
        refspecs += [refmap for refmap in call.values("--refmap") if refmap.startswith("+")]
    else:
        refspecs = git.settings(f"remote.{remote}.fetch", *LOCAL_TARGETS)
    prunes = not call.has("--no-prune") and (call.has("--prune") or _is_set(git, remote, "prune"))
    if not call.has("--no-prune-tags") and (call.has("--prune-tags") or _is_set(git, remote, "prunetags")):
        refspecs.append(TAGS)
    for refspec in refspecs:
        source, _, target = refspec.removeprefix("+").partition(":")
        is_forced = call.has("--force") or refspec.startswith("+")
        if not target or target.startswith("refs/remotes/"):
            continue
        if "*" in target and is_known(git.root):
            yield from _by_pattern(git, remote, source, branch_ref(target), is_forced, prunes)
        elif is_forced and (remote == "." or _may_be_theirs(call, git, remote, source)):
            step = set_branch(git, target, _last_seen(remote, source), is_forced=True)
            if call.has("--update-head-ok") or call.name == "pull":
                step.refusal = None
            yield step


def _may_be_theirs(call: Call, git: Invocation, remote: str, source: str) -> bool:
    """A remote takes only the names of its own refs, and ours for its branches are not among them."""
    if "~" in source:
        return False
    nearby = nearby_remote(git.real, remote) if is_known(source) and not call.disk.journal.settings else None
    if nearby and not source.startswith("refs/") and not is_changed_by_git(call.disk):
        return nearby.commit(source) is not None
    return not source.startswith(remote + "/") or git.real.commit(_last_seen(remote, source)) is not None


def _is_set(git: Invocation, remote: str, name: str) -> bool:
    return git.is_on(f"remote.{remote}.{name}", default=git.is_on(f"fetch.{name}", default=False))


def _last_seen(remote: str, source: str) -> str:
    branch = source.removeprefix("refs/heads/")
    return branch if remote == "." else f"{remote}/{branch}"


def _by_pattern(git: Invocation, remote: str, source: str, target: str, is_forced: bool, prunes: bool) -> Effects:
    start, _, end = target.partition("*")
    refs = git.real.refs()
    unpushed_tags = local_tags(git.real) if prunes and "refs/tags/".startswith(start[: len("refs/tags/")]) else []
    for ref in refs:
        if ref.startswith(start) and ref.endswith(end) and ref.startswith(("refs/heads/", "refs/tags/")):
            theirs = source.replace("*", ref.removeprefix(start).removesuffix(end))
            tracking = f"refs/remotes/{_last_seen(remote, theirs)}"
            if tracking in refs and is_forced:
                yield SetRef(git.root, ref, tracking)
            elif prunes and tracking not in refs and (ref.startswith("refs/heads/") or ref in unpushed_tags):
                yield SetRef(git.root, ref, None)


def pushed_here(git: Invocation, push: Push) -> SetRef:
    """A push to `.` sets a local ref."""
    return set_branch(git, push.target, push.source or None, is_forced=push.deletes or bool(push.force))
