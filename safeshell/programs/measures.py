"""Programs that change no file and give only a status, a number or a name: nothing of what they read."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


STATUSES = {"true": True, ":": True, "false": False}  # The others may end either way.


@program("true : false sleep wait sync umask ulimit disown", style="raw")
def status(call: Call) -> Effects:
    yield Exit(STATUSES.get(call.name))


@program("date uname id whoami hostname nproc uuidgen getconf tput expr bc df du lsof pidof", style="raw")
@program("wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum cmp", style="raw")
def measure(call: Call) -> Effects:
    if call.name == "whoami" and (user := call.disk.host.environ.get("USER")):
        yield Print(user + "\n")
    elif call.wanted:
        yield Print(unknown(call.name, NAME) + "\n")
    else:
        yield Print("…")  # It is only displayed, and plain text is quicker to pass on than a hole.
    yield Exit(None)
