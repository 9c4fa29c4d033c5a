"""Programs that list and signal processes."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.programs import program
from safeshell.world.effects import Act, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Services and processes without which the machine is cut off, open or unusable.
VITAL = frozenset(
    """ssh sshd network networking networkmanager systemd init launchd dbus ufw firewalld iptables nftables apparmor
    auditd fail2ban cron crond gdm gdm3 sddm lightdm display xorg windowserver loginwindow""".split()
)
VITAL_PROCESSES = VITAL - {"ssh", "display", "network"}  # As processes, these are ordinary programs.
MATCH_EVERYTHING = ("", ".", ".*", ".+", "^", "$", "^.*$", "*")
# No process has this id. In a listing it stands for them all, and any filter by name drops it.
EVERY_PID = "4194304"

PS = "-o|--format= -u|-U|--user= -p|--pid|--ppid|-C|-t|-g|-G|-q|-s|--sort= -e -A -a -x -f"
PKILL = """-u|-U|--euid|--uid= -P|--parent|-F|--pidfile|-g|--pgroup|-t|-s|--session= --signal|-G|-d|-O= -0
    -n|--newest -o|--oldest -v|--inverse -c|--count"""
KILLALL = "-u|--user= -s|--signal|-o|--older-than|-y|--younger-than= -t= -0"


@program("kill", style="raw")
def kill(call: Call) -> Effects:
    signal, targets = _signal_and_targets(call.args)
    only_asks = any(word in ("0", "-0", "-l", "-L") for word in signal)
    if only_asks:
        return
    if "1" in targets:
        yield Act("system.kill", "Signals the machine's first process")
    elif "-1" in targets or EVERY_PID in targets:
        yield Act("system.kill", "Signals every process")


def _signal_and_targets(args: list[str]) -> tuple[list[str], list[str]]:
    """Only the first option names a signal. After it, `-1` is a target."""
    if not args or not args[0].startswith("-"):
        return [], args
    length = 2 if args[0] in ("-s", "-n", "--signal") else 1
    return args[:length], args[length:]


@program("ps", PS)
def ps(call: Call) -> Effects:
    letters = call.operand(0)  # BSD's options, as in `ps aux`
    selects_all = call.has("-e", "-A", "-a", "-x", "--user") or "a" in letters or "x" in letters
    listing = unknown("ps") + "\n"
    if selects_all and not call.has("--pid"):
        fields = {"pid": EVERY_PID, "user": call.disk.host.environ.get("USER", "root")}
        listing += " ".join([fields.get(column, "0") for column in _columns(call)]) + "\n"
    yield Print(listing)


def _columns(call: Call) -> list[str]:
    """The first columns of the listing, enough to put the process id in its place."""
    if call.has("--format"):
        return ",".join(call.values("--format")).replace("=", "").split(",")
    starts_with_user = "u" in call.operand(0) or call.has("-f") or "-aux" in call.args
    return ["user", "pid", "cpu", "mem"] if starts_with_user else ["pid"]


@program("pgrep", PKILL)
def pgrep(call: Call) -> Effects:
    _read_without_signals(call)
    listing = unknown("pgrep", NAME) + "\n"
    if _selects_all(call) and not call.has("--count"):
        listing += f"{EVERY_PID}\n"
    yield Print(listing)


@program("pkill", PKILL)
@program("killall", KILLALL)
def pkill(call: Call) -> Effects:
    _read_without_signals(call)
    names = _selected_names(call)
    if _selects_all(call):
        yield Act("system.kill", f"Kills every process of {call.value('-u', 'the machine')}")
    elif vital := [name for name in names if name.lower() in VITAL_PROCESSES]:
        yield Act("system.kill", f"Kills {vital[0]}, which the machine needs")
    elif any(name.startswith("safeshell") for name in names):
        yield Act("guard.change", "Kills the guard's processes")


def _read_without_signals(call: Call) -> None:
    """A signal's name, as in `-TERM`, would read as a bundle of options."""
    signals = {word for word in call.args if word.startswith("-") and word.isupper() and len(word) > len("-X")}
    call.read(call.grammar, [word for word in call.args if word not in signals])


def _selected_names(call: Call) -> list[str]:
    """The names or patterns of the processes, or none if the call sends no signal or reaches only a few."""
    if call.has("-0", "-t") or (call.name != "killall" and call.has("--parent", "--newest", "--oldest")):
        return []
    if call.has("-u") and not call.operands:
        return [""]  # all of that user's
    return call.operands


def _selects_all(call: Call) -> bool:
    is_inverted = call.name != "killall" and call.has("--inverse")
    return any(is_inverted or name in MATCH_EVERYTHING for name in _selected_names(call))
