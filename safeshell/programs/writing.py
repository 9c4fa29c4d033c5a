"""Programs that write to a file, or change it in place."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known
from safeshell.programs import program
from safeshell.world.effects import DONE, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects, WriteMode

PATCH = "-i|--input= -o|--output= -p|--strip= -d|--directory= -r= -z= -B= -F= -D= -V= -R|--reverse --dry-run"
NEVER_SHRINK = ("+", ">", "%")  # how truncate's sizes for "extend by", "at least" and "round up" begin
SAVING_COMMANDS = ("w", "x")  # how an editor's begin


@program("tee", "-a|--append -i -p", "system")
def tee(call: Call) -> Effects:
    yield from _store_input(call, "replace")
    yield Print(call.stdin or "")
    yield DONE


@program("sponge", "-a")
def sponge(call: Call) -> Effects:
    yield from _store_input(call, "edit")  # It is there to write back to the file that a pipeline reads.
    if not call.operands:
        yield Print(call.stdin or "")
    yield DONE


def _store_input(call: Call, mode: WriteMode) -> Effects:
    text = call.stdin or ""
    for word in call.operands:
        if word in ("/dev/stderr", "/dev/tty"):
            yield Print(text, stream=2)
        else:
            yield Write(word, text, "append" if call.has("-a") else mode)


@program("dd gdd dcfldd dc3dd")
def dd(call: Call) -> Effects:
    settings = {name: value for name, _, value in (word.partition("=") for word in call.operands)}
    source = settings.get("if", "-")
    target = settings.get("of", "/dev/stdout")
    # From file to file, only the taints are followed: the source may be a whole disk.
    is_read = call.wanted or source == "-" or "of" not in settings
    text = call.input([source]) if is_read else (call.taints(source) or None)
    if text and settings.keys() & {"skip", "count", "conv"}:
        text = derived("dd", text)
    if target == "/dev/stdout":
        yield Print(text or "")
        return
    if source in ("/dev/null", "/dev/zero"):
        text = ""
    appends = "append" in settings.get("oflag", "") and "notrunc" in settings.get("conv", "")
    yield Write(target, text, "append" if appends else "replace")


@program("truncate gtruncate", "-s|--size= -r|--reference= -c|--no-create", "system")
def truncate(call: Call) -> Effects:
    keeps_content = call.value("-s").startswith(NEVER_SHRINK)
    for word in call.operands:
        yield Write(word, "", "append" if keeps_content else "replace")
    yield DONE


@program("patch", PATCH, "system")
def patch(call: Call) -> Effects:
    if call.has("--dry-run"):
        return
    if call.has("-d"):
        call.cwd = call.path(call.value("-d"))
    if call.has("-o"):
        yield Write(call.value("-o"))
        return
    if call.disk.journal.events:  # The patch may be one that git has made of uncommitted work.
        from safeshell.programs.git.patches import applied  # lazy

        yield from applied(call, call.values("-i") or call.operands[1:], call.has("-R"))
    if call.operands:
        yield Write(call.operands[0], None, "edit")


@program("dos2unix unix2dos", "-c=")
def convert_line_ends(call: Call) -> Effects:
    for word in call.operands:
        yield Write(word, None, "edit")


@program("ed ex vi vim nvim", "-c|--cmd= -s -S= -u= -p -R")
def editor(call: Call) -> Effects:
    """An editor that is given its commands. Without any it waits for a person, who can see what they do."""
    files = [word for word in call.operands if not word.startswith("+")]
    scripts = [*call.values("-c"), *[word for word in call.operands if word.startswith("+")], call.stdin or ""]
    commands = [line.lstrip("+:% ") for script in scripts for line in script.replace("|", "\n").splitlines()]
    if any(command.startswith(SAVING_COMMANDS) or not is_known(command) for command in commands):
        for word in files:
            yield Write(word, None, "edit")
