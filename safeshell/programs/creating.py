"""Programs that make empty files and directories."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child, parent
from safeshell.programs import program
from safeshell.world.effects import DONE, Exit, MakeDirectory, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("mkdir", "-p|--parents -m|--mode=", "system")
def mkdir(call: Call) -> Effects:
    can_succeed = call.has("-p") or not any(map(call.kind, call.operands))
    for word in call.operands:
        yield MakeDirectory(word)
    yield DONE if can_succeed else Exit(None)


@program("touch mkfifo", "-c|--no-create -d|--date= -r|--reference= -t= --time= -m", "system")
def touch(call: Call) -> Effects:
    for word in call.operands:
        call.disk.journal.retimed.add(call.path(word))
        if not call.kind(word) and not call.has("-c"):
            yield Write(word, "", "append")
    yield DONE


@program("mktemp", "-d|--directory -u|--dry-run -p= --tmpdir=? -t --suffix= -q", "prefixes")
def mktemp(call: Call) -> Effects:
    template = call.operand(0, "tmp.XXXXXXXXXX")
    if not call.operands or call.has("-p", "--tmpdir", "-t"):
        temp = call.value("-p") or call.value("--tmpdir") or call.environment().get("TMPDIR") or "/tmp"
        template = child(temp, template)
    path = call.path(template)
    if is_known(path) and not call.disk.place and not call.disk.kind(parent(path)):
        yield Exit(False)
        return
    # The count of changes so far stands for the random part, so that each file gets a name of its own.
    word = f"{template}.{call.disk.journal.count}{call.value('--suffix')}"
    if not call.has("-u"):
        yield MakeDirectory(word) if call.has("-d") else Write(word, "")
    yield Print(word + "\n")
    yield Exit()
