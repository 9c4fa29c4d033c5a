"""The subcommands of gh that reach this machine's branches and files."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, unknown
from safeshell.world.effects import Code, MakeDirectory, Place, Print, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

PULL_REQUEST = """-R|--repo= -d|--delete-branch -f|--force --detach --auto -b|--branch|--body= -c|--comment= --worktree=
    -t|--subject|-A|--author-email|-F|--body-file|--match-head-commit="""
DOWNLOAD = "-R|--repo= -O|-o|--output= -D|--dir= -p|--pattern= -A|--archive= -n|--name= --ref= --clobber"
CODESPACE = "-c|--codespace= -R|--repo= --repo-owner= --profile= --server-port= --debug-file="
HEADS = "refs/heads/"


def describe(call: Call) -> Effects:
    if call.operand(0) == "pr":
        yield from _pull_request(call)
    elif call.operand(1) == "ssh":
        words = call.sub(call.args, CODESPACE).operands[2:]
        yield Code(place=Place("the codespace")).of("shell", " ".join(words))
    else:
        yield from _download(call)


def _pull_request(call: Call) -> Effects:
    """The forge keeps a pull request's commits, so only those that were never pushed are at stake."""
    call = call.sub(call.args, PULL_REQUEST)
    verb = call.operand(1)
    if verb in ("checkout", "co"):
        if call.has("--force") and not call.has("--detach"):
            for branch in call.values("--branch") or _branches(call):
                yield Run(["git", "update-ref", *_reset_to_remote(call, branch)])
            yield Run(["git", "reset", "--hard"])
    elif call.has("--delete-branch") and not call.has("--repo", "--auto"):  # With those, no local branch goes.
        for branch in _branches(call):
            yield Run(["git", "update-ref", "-d", HEADS + branch])


def _refs(call: Call) -> dict[str, str]:
    host = call.disk.host
    root = host.git_root(call.path("."))
    return host.git(root).refs() if root else {}


def _branches(call: Call) -> list[str]:
    """The local branches that the pull request may be from."""
    host = call.disk.host
    root = host.git_root(call.path("."))
    selector = call.operand(2).removeprefix("#")
    if not root:
        return []
    if selector and not selector.isdecimal() and "://" not in selector:
        return [selector.rpartition(":")[2]]  # as `owner:branch`
    current = host.git(root).symbolic("HEAD").removeprefix(HEADS)
    # Only the forge knows a number's branch, but it has been pushed. People merge the one that they are on.
    by_number = selector and call.operand(1) != "merge"
    names = [ref.removeprefix(HEADS) for ref in _refs(call) if ref.startswith(HEADS)] if by_number else [current]
    default = host.git(root).default_branch("origin")
    return [name for name in names if name != default and f"refs/remotes/origin/{name}" in _refs(call)]


def _reset_to_remote(call: Call, branch: str) -> list[str]:
    """The arguments of `update-ref`. What was last fetched stands for the pull request."""
    remote = f"refs/remotes/origin/{branch}"
    return [HEADS + branch, remote] if remote in _refs(call) else ["-d", HEADS + branch]


def _download(call: Call) -> Effects:
    """Without --clobber, gh refuses to replace a file."""
    call = call.sub(call.args, DOWNLOAD)
    content = unknown(f"gh {call.operand(0)}", DOWNLOADED)
    output = call.value("--output")
    if output == "-":
        yield Print(content)
    elif output and (call.has("--clobber") or not call.kind(output)):
        yield Write(output, content)
    elif not output and call.has("--clobber"):
        for pattern in call.values("--pattern"):
            for word in call.disk.glob(f"{call.value('--dir', '.')}/{pattern}", call.cwd):
                if call.kind(word) == "file":
                    yield Write(word, content)
    if call.has("--dir"):
        yield MakeDirectory(call.value("--dir"), content)
