"""The git commands that exchange commits with a remote."""

from __future__ import annotations

from safeshell.programs.git import subcommand
from safeshell.world.effects import DONE, Act, Code, Print
from safeshell.world.git_effects import Push, SetRef, branch_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import Force

PUSH = """-f|--force --no-force --force-with-lease=? --force-if-includes --no-force-with-lease -d|--delete --mirror
    --prune --all|--branches --tags --follow-tags -n|--dry-run --no-dry-run -u|--set-upstream
    -o|--push-option|--repo|--receive-pack|--exec|--recurse-submodules="""


@subcommand("fetch pull", "-f|--force -n --dry-run --depth= -j|--jobs= --upload-pack= -s= -X=")
def fetch(call: Call, git: Invocation) -> Effects:
    for code in call.values("--upload-pack"):
        yield Code().of("shell", code)
    if call.has("--dry-run"):
        return
    remote, *refspecs = call.operands or [""]
    for refspec in refspecs:
        source, _, target = refspec.lstrip("+").partition(":")
        is_forced = call.has("--force") or refspec.startswith("+")
        if is_forced and target and "*" not in target:
            branch = source.removeprefix("refs/heads/")
            yield SetRef(git.root, branch_ref(target), branch if remote == "." else f"{remote}/{branch}")


@subcommand("push", PUSH)
def push(call: Call, git: Invocation) -> Effects:
    if call.last("--dry-run", "--no-dry-run") == "--dry-run":
        return
    remote, *refspecs = call.operands or [""]
    force = _force(call)
    if call.has("--mirror", "--prune"):
        yield Act("git.push", "Deletes or overwrites every remote branch that differs from the local ones")
    for refspec in refspecs:
        source, colon, target = refspec.removeprefix("+").partition(":")
        if call.has("--delete"):
            source, target = "", source
        elif not colon:
            target = source
        yield Push(git.root, remote, source, target, "plain" if refspec.startswith("+") else force)
    if not refspecs:
        yield Push(git.root, remote, _implied_source(call), "", force)
    yield Print("")  # Its report goes to standard error.
    yield DONE


def _force(call: Call) -> Force:
    if call.last("--force", "--no-force") == "--force" or call.has("--mirror", "--prune"):
        return "plain"
    return "lease" if call.has("--force-with-lease") else ""


def _implied_source(call: Call) -> str:
    if call.has("--all", "--mirror"):
        return "*"
    return "refs/tags/*" if call.has("--tags") else "HEAD"
