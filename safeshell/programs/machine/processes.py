"""Programs that list and signal processes."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, labels, unknown
from safeshell.known.applications import VITAL_PROCESSES
from safeshell.programs import program
from safeshell.programs.machine.signals import SURVIVED, listing, read_signal, send, signal_name
from safeshell.world.effects import Act, Print
from safeshell.world.process_effects import Listed, Signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MATCH_EVERYTHING = ("", ".", ".*", ".+", "^", "$", "^.*$", "*")
# No process has this id. In a listing it stands for them all, and any filter by name drops it.
EVERY_PID = "4194304"

PS = """-o|--format= -u|-U|--user= -p|-q|--pid= --ppid= -C= -t= -g= -G= -s= --sort= -e|-A -a -x -f
    --no-headers|--no-heading|--no-header"""
PKILL = """-u|-U|--euid|--uid= -P|--parent= -F|--pidfile= -g|--pgroup= -t|--terminal= -s|--session= --signal=
    -G|--group= -d|--delimiter= -O|--older= -r|--runstates= -q|--queue=? --ns= --nslist= --cgroup= -n|--newest
    -o|--oldest -v|--inverse -c|--count -f|--full -x|--exact -i|--ignore-case -l|--list-name -a|--list-full
    -A|--ignore-ancestors"""
KILLALL = """-u|--user= -s|--signal= -o|--older-than= -y|--younger-than= -t= -n|--ns= -Z|--context= -r|-m|--regexp
    -I|--ignore-case -g|--process-group -l|--list"""
USER_COLUMNS = "user pid %cpu %mem vsz rss tty stat start time args"
FULL_COLUMNS = "user pid ppid c stime tty time args"
LONGEST_PID = 9  # digits


@program("kill", style="raw")
def kill(call: Call) -> Effects:
    word, targets = _signal_and_targets(call.args)
    signal = signal_name(call, word)
    if signal in (*SURVIVED, "L", "-LIST", "-TABLE"):  # The last ones list the signals.
        return
    if "1" in targets:
        yield Act("system.kill", "Signals the machine's first process")
    elif "-1" in targets or EVERY_PID in targets:
        yield Act("system.kill", "Signals every process")
    elif not call.disk.place:
        holes = "".join([target for target in targets if not is_known(target)])
        yield Signal(_pids(call, targets), signal, unknown=holes)


def _signal_and_targets(args: list[str]) -> tuple[str, list[str]]:
    """Only the first option names a signal. After it, `-1` is a target."""
    if not args or not args[0].startswith("-") or args[0] == "--":
        return "TERM", args
    if args[0] in ("-s", "-n", "--signal"):
        return "".join(args[1:2]), args[2:]
    return args[0].removeprefix("--signal=").removeprefix("-"), args[1:]


def _pids(call: Call, targets: list[str]) -> list[int]:
    """A negative number is a group. `0`, `%1` and `$!` are the shell's own group and jobs, so they are left out."""
    words = [word for target in targets for word in target.split() if len(word) <= LONGEST_PID]
    pids = [int(word) for word in words if word.isdecimal() and int(word)]
    groups = [int(word[1:]) for word in words if word.startswith("-") and word[1:].isdecimal()]
    if groups:
        from safeshell.host.processes import table_of  # lazy

        pids += [process.pid for process in table_of(call.disk.host).others if process.group in groups]
    return pids


@program("ps", PS)
def ps(call: Call) -> Effects:
    if call.args and not call.args[0].isdecimal():
        _read_bsd_options(call)
    letters = call.operand(0)  # BSD's options, as in `ps aux`
    columns = _columns(call, letters)
    if columns in (["ppid"], ["ppid="]) and "$$" in labels("".join(call.args)):
        yield Print(unknown("$PPID", NAME) + "\n")
        return

    def describe() -> Effects:
        from safeshell.programs.machine.ps import rows  # lazy

        yield from rows(call, letters, columns)

    selects_all = call.has("-e", "-a", "-x", "--user") or "a" in letters or "x" in letters
    fields = {"pid": EVERY_PID, "user": call.disk.host.environ.get("USER", "root")}
    row_for_all = " ".join([fields.get(column.rstrip("="), "0") for column in columns]) + "\n"
    yield from listing(call, describe, row_for_all if selects_all and not call.has("--pid", "--ppid", "-C") else "")


def _read_bsd_options(call: Call) -> None:
    """Reads `-aux` as `aux`, and `axo pid` as `ax -o pid`."""
    first, *rest = call.args
    if first.startswith("-aux"):
        call.read(call.grammar, [first[1:], *rest])
    elif first.isalpha() and first.endswith("o"):
        call.read(call.grammar, [first[:-1], "-o", *rest])


def _columns(call: Call, letters: str) -> list[str]:
    if call.has("--format"):
        return ",".join(call.values("--format")).replace(",", " ").split()
    if "u" in letters:
        return USER_COLUMNS.split()
    if call.has("-f"):
        return FULL_COLUMNS.split()
    if letters.isalpha():
        return ["pid", "tty", "stat", "time", "args"]
    return ["pid", "tty", "time", "args" if call.disk.host.bsd or call.has("-x") else "comm"]


@program("pgrep", PKILL, "prefixes")
def pgrep(call: Call) -> Effects:
    def describe() -> Effects:
        from safeshell.programs.machine.selection import by_pgrep  # lazy

        found = [] if call.has("--count") else by_pgrep(call)
        yield Listed([process.pid for process in found])
        lines = []
        for process in found:
            shown = process.command_line if call.has("--list-full") else process.name
            lines.append(f"{process.pid} {shown}" if call.has("--list-name", "--list-full") else str(process.pid))
        if lines:
            yield Print(call.value("--delimiter", "\n").join(lines) + "\n")

    yield from listing(call, describe)
    if _selects_all(call) and not call.has("--count"):
        yield Print(f"{EVERY_PID}\n")


def list_by_program(call: Call) -> Effects:
    """What pidof prints."""

    def describe() -> Effects:
        from safeshell.programs.machine.selection import by_pidof  # lazy

        pids = [process.pid for process in by_pidof(call)]
        yield Listed(pids)
        yield Print(" ".join(map(str, pids)) + "\n")

    yield from listing(call, describe)


@program("pkill", PKILL, "prefixes")
@program("killall", KILLALL, "prefixes")
def pkill(call: Call) -> Effects:
    signal = read_signal(call)
    signal = signal_name(call, call.value("--signal", signal))
    if signal in SURVIVED or (call.name == "killall" and call.has("--list")):
        return
    names = _selected_names(call)
    if _selects_all(call):
        yield Act("system.kill", f"Kills every process of {call.value('-u', 'the machine')}")
    elif vital := [name for name in names if name.lower() in VITAL_PROCESSES]:
        yield Act("system.kill", f"Kills {vital[0]}, which the machine needs")
    elif any(name.startswith("safeshell") for name in names):
        yield Act("guard.change", "Kills the guard's processes")
    else:
        from safeshell.programs.machine.selection import by_killall, by_pgrep  # lazy

        select = by_killall if call.name == "killall" else by_pgrep
        yield from send(call, signal, lambda: [process.pid for process in select(call)])


def _selected_names(call: Call) -> list[str]:
    """The names or patterns of the processes, or none if the call reaches only a few."""
    narrowing = call.name != "killall" and call.has("--parent", "--pidfile", "--pgroup", "--session", "-n", "-o")
    if call.has("-t") or narrowing:
        return []
    if call.has("-u") and not call.operands:
        return [""]  # all of that user's
    return call.operands


def _selects_all(call: Call) -> bool:
    is_inverted = call.name != "killall" and call.has("--inverse")
    return any(is_inverted or name in MATCH_EVERYTHING for name in _selected_names(call))
