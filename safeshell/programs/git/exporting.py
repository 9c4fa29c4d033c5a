"""The git commands that write commits to files."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.base.options import number
from safeshell.base.paths import child
from safeshell.programs.git import subcommand
from safeshell.programs.git.patches import new_patch
from safeshell.world.effects import MakeDirectory, Print, Write
from safeshell.world.git_effects import Export

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SELECTING = ("--all", "--branches", "--tags")
FORMAT_PATCH = "-o|--output-directory= --output= --stdout --root -q|--quiet -k|--keep-subject -s|--signoff --binary"


@subcommand("bundle", "--all --branches --tags --remotes -q|--quiet --progress --version=")
def bundle(call: Call, git: Invocation) -> Effects:
    if call.operand(0) != "create" or not call.operand(1):
        return
    made = Export(git.root, [*call.operands[2:], *filter(call.has, SELECTING)], new_patch(call))
    made.is_whole = not call.unlisted and call.dashes is None
    made.has_binaries = True
    yield made
    yield Print(made.patch) if call.operand(1) == "-" else Write(call.operand(1), made.patch)


@subcommand("format-patch", FORMAT_PATCH)
def format_patch(call: Call, git: Invocation) -> Effects:
    counts = [word for word in call.args if word.startswith("-") and word[1:].isdecimal()]
    call = call.sub([word for word in call.args if word not in counts], FORMAT_PATCH)
    revisions = call.operands or ["HEAD"]
    if len(revisions) == 1 and ".." not in revisions[0] and not counts and not call.has("--root"):
        revisions = [revisions[0] + ".."]  # It takes what has come since.
    made = Export(git.root, revisions, new_patch(call))
    made.is_whole = not call.unlisted and call.dashes is None and len(revisions) == 1
    made.has_binaries = True
    made.has_merges = False
    made.count = number(counts[-1][1:], 0) if counts else None
    yield made
    if call.has("--stdout"):
        yield Print(made.patch)
    elif call.has("--output"):
        yield Write(call.value("--output"), made.patch)
    else:
        folder = call.value("--output-directory") or "."
        yield MakeDirectory(folder)
        yield Write(child(folder, f"0001-{unknown('a subject', NAME)}.patch"), made.patch)
