"""The git commands that list names, which a command may go on to use."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child
from safeshell.programs.git import subcommand
from safeshell.world.effects import Exit, Print
from safeshell.world.git_effects import is_changed_by_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# The only options that we pass on when we ask git what a command would list. With these it writes and runs nothing.
SAFE = {
    "branch": "-l --list -a --all -r --merged --no-merged --format --sort --show-current",
    "diff": "-z --name-only --diff-filter --cached --staged",
    "for-each-ref": "--format --sort --merged --no-merged",
    "ls-files": "-z -o --others -i --ignored -c --cached -m --modified -d --deleted --exclude-standard --directory",
    "rev-parse": "--short --abbrev-ref",
    "symbolic-ref": "--short -q --quiet",
}


def listing(call: Call, git: Invocation, extra: Sequence[str] = ()) -> Effects:
    """Prints what git itself lists now, if it is safe to ask. The `extra` options go before the call's own."""
    host, words = call.disk.host, "".join([call.cwd, *call.args])
    has_other_options = call.sub(call.args, SAFE[call.name]).unlisted
    checks_signatures = "%(sig" in words  # That runs a program of the repository's choosing.
    if has_other_options or checks_signatures or not is_known(words) or not host.kind(call.path(".")):
        return
    try:
        text = git.real.ask(call.name, *extra, *call.args, cwd=call.path("."), reads_files=True)
    except UnanswerableError:
        return  # So what it prints is unknown.
    if text is not None:
        yield Print(text)


@subcommand("rev-parse symbolic-ref", "--abbrev-ref=? --short=?")
def rev_parse(call: Call, git: Invocation) -> Effects:
    git_dir = git.git_dir or child(git.root, ".git")
    places = {"--show-toplevel": git.root, "--git-dir": git_dir, "--absolute-git-dir": git_dir}
    names_one = call.has("--abbrev-ref", "--short") and len(call.operands) == 1
    if len(call.args) == 1 and call.args[0] in places and call.kind(git_dir):
        yield Print(places[call.args[0]] + "\n")
        yield Exit()
    elif call.wanted and names_one and not is_changed_by_git(call.disk):
        yield from listing(call, git)
    elif call.operands:
        yield Print(unknown("a revision", NAME) + "\n")


@subcommand("ls-files for-each-ref")
def ls_files(call: Call, git: Invocation) -> Effects:
    if call.wanted:
        yield from listing(call, git)
