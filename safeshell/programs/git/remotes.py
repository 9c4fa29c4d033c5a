"""The git commands that exchange commits with a remote."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.programs.git import subcommand
from safeshell.programs.git.invocation import is_true
from safeshell.world.effects import DONE, Act, Code, Print
from safeshell.world.git_effects import Fetch, Push, recent_switches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import Force

TRANSPORT = " -4|--ipv4 -6|--ipv6 -v|--verbose -q|--quiet --progress"
FETCHING = """-f|--force --dry-run -p|--prune --no-prune --upload-pack= --refmap= --all --set-upstream -a|--append
    -t|--tags -k|--keep --depth= --shallow-since= --shallow-exclude= --deepen= --unshallow --update-shallow
    -o|--server-option= --negotiation-restrict= --negotiation-tip= --negotiation-include= --show-forced-updates
    --recurse-submodules=? --no-recurse-submodules"""
FETCH = """ -P|--prune-tags --no-prune-tags -u|--update-head-ok -m|--multiple -n -j|--jobs= --atomic --prefetch
    --porcelain --write-fetch-head --refetch --submodule-prefix= --recurse-submodules-default= --negotiate-only
    --filter= --auto-maintenance --auto-gc --write-commit-graph --stdin"""
PULL = """ -r|--rebase=? -j|--jobs=? --stat -n --summary --compact-summary --log=? --signoff=? --squash --commit
    -e|--edit --cleanup= --ff --no-ff --ff-only --verify --verify-signatures --autostash --no-autostash -s|--strategy=
    -X|--strategy-option= -S|--gpg-sign=? --allow-unrelated-histories"""
PUSH = """-f|--force --force-with-lease=? --force-if-includes -d|--delete --mirror --prune --all|--branches --tags
    --follow-tags -n|--dry-run -u|--set-upstream --repo= -o|--push-option|--receive-pack|--exec|--recurse-submodules=
    --porcelain --thin --no-verify --signed=? --atomic"""
LOCAL_TARGETS = (":refs/heads", ":refs/*", ":refs/tags")  # in a refspec that doesn't only fetch to tracking refs


@subcommand("fetch", FETCHING + FETCH + TRANSPORT)
def fetch(call: Call, git: Invocation) -> Effects:
    for code in call.values("--upload-pack"):
        yield Code().of("shell", code)
    has_targets = any(":" in word for word in call.operands[1:]) or call.has("--refmap", "--stdin")
    may_change_ours = has_targets or call.has("--prune-tags") or git.may_set("prunetags", *LOCAL_TARGETS)
    if may_change_ours and not call.has("--dry-run", "--prefetch"):
        from safeshell.programs.git.refspecs import fetched  # lazy

        yield from fetched(call, git)
    if not call.has("--dry-run", "--prefetch"):
        remote, *refspecs = call.operands if call.operands and not call.has("--multiple") else [""]
        branches = [refspec.lstrip("+").partition(":")[0] for refspec in refspecs]
        yield Fetch(git.root, remote, branches, prunes=call.has("--prune"))


@subcommand("pull", FETCHING + PULL + TRANSPORT)
def pull(call: Call, git: Invocation) -> Effects:
    """What it will bring is taken to be what was last fetched."""
    from safeshell.programs.git.merging import UPSTREAM, joined, rebased  # lazy

    yield from fetch(call, git)
    if call.has("--dry-run"):
        return
    remote, branch = call.operand(0), call.operand(1).lstrip("+").partition(":")[0]
    source = current_branch(call, git) + UPSTREAM
    if branch:
        source = branch if remote == "." else f"{remote}/{branch}"
    if call.has("--rebase") and is_true(call.value("--rebase") or "true"):
        yield from rebased(call, git, source, source)
    else:
        yield from joined(call, git, source)
        if call.kind(git.root + "/.gitmodules"):
            from safeshell.programs.git.modules import pulled  # lazy

            yield from pulled(call, git)


def current_branch(call: Call, git: Invocation) -> str:
    """The one that the command has last switched to, or ""."""
    names = [step.target for step in recent_switches(call.disk) if step.root == git.root]
    return names[-1] if names and is_known(names[-1]) else ""


def remote_of(call: Call, git: Invocation) -> str:
    """The one that the call names, or else the current branch's."""
    if call.operands:
        return call.operand(0)
    branch = current_branch(call, git) or git.real.symbolic("HEAD").removeprefix("refs/heads/")
    return git.setting(f"branch.{branch}.remote") or "origin"


@subcommand("push", PUSH + TRANSPORT)
def push(call: Call, git: Invocation) -> Effects:
    if call.has("--dry-run"):
        return
    remote, *refspecs = call.operands or [call.value("--repo")]
    mirrors = call.has("--mirror")
    if refspecs and is_known("".join(refspecs)) and call.has("--all", "--mirror"):
        return  # git refuses that.
    if not refspecs and git.may_set("mirror", "push=+", "push=:"):
        name = remote or remote_of(call, git)
        mirrors = mirrors or git.is_on(f"remote.{name}.mirror", default=False)
        refspecs = [] if call.has("--all", "--tags") else git.settings(f"remote.{name}.push", "push=")
    is_empty = _is_new_repository(call, remote)
    force = "" if is_empty else _force(call, mirrors)
    prunes = call.has("--prune") and (not refspecs or any("*" in refspec for refspec in refspecs))
    if (mirrors or prunes) and not is_empty:
        yield Act("git.push", "Deletes or overwrites every remote branch that differs from the local ones")
    for refspec in refspecs:
        source, colon, target = refspec.removeprefix("+").partition(":")
        if call.has("--delete") and colon:
            return  # git refuses that.
        if call.has("--delete"):
            source, target = "", source
        elif refspec.removeprefix("+") == ":":  # Every branch that both have.
            source = target = "*"
        elif not colon:
            target = source
        step = Push(git.root, remote, source, target, "plain" if refspec.startswith("+") else force)
        if remote == ".":
            from safeshell.programs.git.refspecs import pushed_here  # lazy

            yield pushed_here(git, step)
        else:
            yield _with_lease(call, git, step)
    if not refspecs:
        yield _with_lease(call, git, Push(git.root, remote, _implied_source(call, mirrors), "", force))
    yield Print("")  # Its report goes to standard error.
    yield DONE


def _is_new_repository(call: Call, remote: str) -> bool:
    """Whether a push goes to a folder that this same command has made, so that there is nothing to overwrite."""
    if "/" not in remote or not is_known(remote) or call.kind(remote) != "dir":
        return False
    path = call.path(remote)
    return call.disk.is_made(path) and not call.disk.origins(path)


def _with_lease(call: Call, git: Invocation, step: Push) -> Push:
    """A lease that names its commit switches `--force-if-includes` off."""
    if step.force == "lease":
        step.names_lease = any(":" in lease for lease in call.values("--force-with-lease"))
        is_on = call.has("--force-if-includes") or git.is_on("push.useforceifincludes", default=False)
        step.needs_inclusion = is_on and not step.names_lease and "--no-force-if-includes" not in call.args
    return step


def _force(call: Call, mirrors: bool) -> Force:
    if call.has("--force") or mirrors:
        return "plain"
    return "lease" if call.has("--force-with-lease") else ""


def _implied_source(call: Call, mirrors: bool) -> str:
    if call.has("--all") or mirrors:
        return "*"
    return "refs/tags/*" if call.has("--tags") else "HEAD"
