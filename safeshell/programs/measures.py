"""Programs that change no file and give only a status, a figure or a name: nothing of what they read."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


STATUSES = {"true": True, ":": True, "false": False}  # The others may end either way.

# What stands between the figure and the path that it is for, if the program is given one.
BEFORE_PATH = {"du": "\t", "wc": " ", "cksum": " ", "df": " "}
BEFORE_PATH |= dict.fromkeys(("md5sum", "sha1sum", "sha256sum", "sha512sum", "shasum", "b2sum"), "  ")


@program("true : false sleep wait sync umask ulimit disown", style="raw")
def status(call: Call) -> Effects:
    yield Exit(STATUSES.get(call.name))


@program("date uname id whoami hostname nproc uuidgen getconf tput expr bc df du", style="raw")
@program("wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum cmp", style="raw")
def measure(call: Call) -> Effects:
    if call.name in ("id", "whoami") and (user := _user(call)):
        yield Print(user + "\n")
    elif call.wanted:
        yield Print(unknown(call.name, NAME) + _paths_after(call) + "\n")
    else:
        yield Print("…")  # It is only displayed, and plain text is quicker to pass on than a hole.
    yield Exit(None)


@program("lsof", style="raw")
def lsof(call: Call) -> Effects:
    if call.wanted:
        from safeshell.programs.machine import holders  # lazy

        yield from holders.lsof(call)
    yield Exit(None)


@program("pidof", "-s|--single-shot -o|--omit-pid= -d|-S|--separator= -x")
def pidof(call: Call) -> Effects:
    if call.wanted:
        from safeshell.programs.machine.processes import list_by_program  # lazy

        yield from list_by_program(call)
    yield Exit(None)


def _user(call: Call) -> str:
    """The name or the number that is asked for, if it is that of the user whom we run as; else ""."""
    name = call.disk.host.environ.get("USER")
    if call.disk.place or call.environment().get("USER") != name:  # as under sudo
        return ""
    asked = set(call.args)
    if call.name == "whoami" or asked in ({"-un"}, {"-nu"}, {"-u", "-n"}, {"--user", "--name"}):
        return name or unknown("whoami", NAME)
    # The number is spelt as bash's own is. A client's sandbox may map it to another than we see.
    return unknown("$UID", NAME) if asked in ({"-u"}, {"--user"}) else ""


def _paths_after(call: Call) -> str:
    """`du -s * | sort -n | cut -f2` gives paths, which a mere name must not stand for."""
    has_operand = any(not word.startswith("-") and not word.isdecimal() for word in call.args)
    if call.name in BEFORE_PATH and (has_operand or call.name == "du"):
        return BEFORE_PATH[call.name] + unknown(f"a path from {call.name}")
    return unknown("expr") if call.name == "expr" and (":" in call.args or "substr" in call.args) else ""
