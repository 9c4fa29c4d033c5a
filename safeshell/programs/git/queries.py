"""The git commands that list names, which a command may go on to use."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child
from safeshell.programs.git import subcommand
from safeshell.world.effects import Exit, Print
from safeshell.world.git_effects import Fetch, SetRef, branch_ref, is_changed_by_git, steps_before

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# The only options that we pass on when we ask git what a command would list. With these it writes and runs nothing.
OF_REFS = " --format --sort --merged --no-merged --contains --no-contains --points-at --no-color --ignore-case"
SAFE = {
    "branch": "-l --list -a --all -r --remotes -v --verbose --show-current --no-column" + OF_REFS,
    "tag": "-l --list --no-column" + OF_REFS,
    "diff": "-z --name-only --diff-filter --cached --staged",
    "for-each-ref": "--count --exclude" + OF_REFS,
    "ls-files": "-z -o --others -i --ignored -c --cached -m --modified -d --deleted --exclude-standard --directory",
    "rev-parse": "--short --abbrev-ref --verify -q --quiet",
    "worktree": "--porcelain",
    "symbolic-ref": "--short -q --quiet",
}


def listing(call: Call, git: Invocation, extra: Sequence[str] = ()) -> Effects:
    """Prints what git itself lists now, if it is safe to ask. The `extra` options go before the call's own."""
    if (text := _listed(call, git, [*extra, *call.args])) is not None:
        yield Print(text)


def _listed(call: Call, git: Invocation, args: list[str]) -> str | None:
    host, words = call.disk.host, "".join([call.cwd, *args])
    if call.sub(call.args, SAFE[call.name]).unlisted or not is_known(words) or not host.kind(call.path(".")):
        return None
    try:
        orders = git.settings(f"{call.name}.sort") if call.name in ("branch", "tag") else []
        if "signature" in "".join([*args, *orders]):  # Checking one runs a program of the repository's choosing.
            return None
        return git.real.ask(call.name, *args, cwd=call.path("."), reads_files=True)
    except UnanswerableError:
        return None  # So what it prints is unknown.


def ref_listing(call: Call, git: Invocation) -> Effects:
    """The same for branches and tags, as seen from the branch that the command has switched to."""
    from safeshell.programs.git.remotes import current_branch  # lazy

    shows_tracking = not {"-v", "-vv", "--verbose"}.isdisjoint(call.args) or ":track" in "".join(call.args)
    gone = _gone_by_then(call, git) if shows_tracking else []
    if gone is None or (gone and "-vv" not in call.args):
        return
    head = current_branch(call, git)
    if call.args != ["--show-current"] and _has_made_refs(call, git):
        return
    if call.args == ["--show-current"]:
        yield from [Print(head + "\n")] if head and git.real.commit(branch_ref(head)) else listing(call, git)
        return
    args = [head or word if word == "HEAD" else word for word in call.args]
    if head and args[-1:] in (["--merged"], ["--no-merged"]):
        args.append(head)
    plainly = [] if call.name == "for-each-ref" else ["--list", "--no-column"]
    text = _listed(call, git, [*plainly, *args])
    if text is not None and head and call.name == "branch" and not call.has("--format"):
        lines = [line for line in text.splitlines() if not line.startswith("* (")]  # That is a detached head.
        text = "".join([_marked(line, head) + "\n" for line in lines])
    if text is not None:
        yield Print(_with_gone(text, gone))


def _gone_by_then(call: Call, git: Invocation) -> list[str] | None:
    """The remote branches that the command's fetches have found gone, or None if only the remote knows."""
    from safeshell.world.nearby import pruned_by  # lazy

    gone = []
    for step in steps_before(call.disk):
        if isinstance(step, Fetch):
            refs = pruned_by(step) if is_known(step.root) and (step.prunes or not git.may_set("prune")) else None
            if refs is None:
                return None
            gone += [ref.removeprefix("refs/remotes/") for ref in refs]
    return gone


def _with_gone(text: str, gone: list[str]) -> str:
    """As `git branch -vv` would show them."""
    for name in gone:
        text = text.replace(f"[{name}: ", f"[{name}: gone] [").replace(f"[{name}]", f"[{name}: gone]")
    return text


def _has_made_refs(call: Call, git: Invocation) -> bool:
    """Whether the command has made a ref of the kind that is listed, which git can't list yet."""
    folder = {"branch": "refs/heads/", "tag": "refs/tags/"}.get(call.name, "refs/")
    refs = [step.ref for step in steps_before(call.disk) if isinstance(step, SetRef) and step.target]
    return any(ref.startswith(folder) and not (is_known(ref) and git.real.commit(ref)) for ref in refs)


def _marked(line: str, head: str) -> str:
    """A line of `git branch`, with the star on `head` alone."""
    mark, rest = line[:2], line[2:]
    return ("* " if rest.partition(" ")[0] == head else mark.replace("*", " ")) + rest


@subcommand("rev-parse symbolic-ref", "--abbrev-ref=? --short=?")
def rev_parse(call: Call, git: Invocation) -> Effects:
    git_dir = git.git_dir or child(git.root, ".git")
    places = {"--show-toplevel": git.root, "--git-dir": git_dir, "--absolute-git-dir": git_dir}
    names_one = len(call.operands) == 1
    if len(call.args) == 1 and call.args[0] in places and call.kind(git_dir):
        yield Print(places[call.args[0]] + "\n")
        yield Exit()
    elif call.wanted and names_one and _is_as_now(call) and (text := _listed(call, git, call.args)):
        yield Print(text)
    elif call.operands:
        yield Print(unknown("a revision", NAME) + "\n")


def _is_as_now(call: Call) -> bool:
    """Whether a revision still means what it did before the command. A fetch moves any but the head."""
    has_fetched = any(isinstance(step, Fetch) for step in steps_before(call.disk))
    is_local = call.operand(0) == "HEAD" or call.has("--abbrev-ref")
    return not is_changed_by_git(call.disk) and (is_local or not has_fetched)


@subcommand("ls-files for-each-ref")
def ls_files(call: Call, git: Invocation) -> Effects:
    if call.wanted:
        yield from listing(call, git) if call.name == "ls-files" else ref_listing(call, git)
