"""Other ways to reach another machine: raw connections, ssh, file transfers, mail and name look-ups."""

from __future__ import annotations

from safeshell.base.addresses import host_of, is_loopback
from safeshell.base.holes import DOWNLOADED, ENVIRONMENT, SECRET, SESSION, SOCKET, labels, quote, unknown
from safeshell.programs import program
from safeshell.world.effects import Code, Place, Print, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

ANYONE = "whoever connects"
SOCAT_NETWORKS = ("tcp", "udp", "ssl", "openssl", "dtls", "sctp", "socks", "proxy")
SOCAT_FILES = ("file", "open", "gopen")
NETCAT = "-e|--exec|-c|--sh-exec= -l|--listen -z -U|--unixsock -p|-s|-w|-i|-q|-x|-X|-o|-G|--proxy|--ssl-cert|--ssl-key="


def connect(peer: str, sent: str | None, command: str = "") -> Effects:
    """A raw connection, to our own streams or to those of `command`."""
    if command:
        yield Code().of("shell", f"{{ {command}\n}} <>{quote(f'/dev/tcp/{peer}/0')} >&0")
    else:
        yield Send(sent or "", peer)
        yield Print(unknown(peer, SOCKET))


@program("nc ncat netcat telnet", NETCAT)
def netcat(call: Call) -> Effects:
    if call.has("-z"):  # It only looks for open ports.
        return
    peer = call.operand(0)
    if call.has("--unixsock"):
        peer = "localhost"
    elif call.has("--listen"):
        peer = ANYONE
    yield from connect(peer, call.stdin, call.value("--exec"))


@program("socat", "-u -U -t|-T|-b|-lf=", "words")
def socat(call: Call) -> Effects:
    """Joins two addresses, each spelled `kind:value,options`."""
    peer = "localhost"
    command = ""
    sent = call.stdin
    # -U makes data flow only into the first address, and -u only into the second.
    for address, only_into in zip(call.operands[-2:], ("-U", "-u"), strict=False):
        kind, _, rest = (f"file:{address}" if address.startswith(("/", ".")) else address).partition(":")
        kind = kind.lower()
        value = rest.partition(",")[0]
        if kind.startswith(SOCAT_NETWORKS):
            peer = ANYONE if kind.endswith(("-l", "-listen")) else host_of(value)
        elif kind.partition(",")[0] in ("exec", "system", "shell"):
            command = value.strip("'\"") or "sh"
        elif kind in ("create", "creat") or (kind in SOCAT_FILES and call.has(only_into)):
            yield Write(value, unknown(peer, SOCKET))
        elif kind in SOCAT_FILES:
            sent = call.taints(value)
    yield from connect(peer, sent, command)


@program("ssh autossh", "-o= -n -G|-V|-N -B|-b|-c|-D|-E|-e|-F|-I|-i|-J|-L|-l|-m|-O|-p|-Q|-R|-S|-W|-w=", "ordered")
def ssh(call: Call) -> Effects:
    host = _read_past_host(call)
    command = " ".join(call.operands)
    for setting in call.values("-o"):
        name, _, value = setting.replace("=", " ", 1).partition(" ")
        if name.lower() in ("proxycommand", "localcommand"):  # These run here.
            yield Code(capture=True).of("shell", value)
        elif name.lower() == "remotecommand":
            command = value
    if host and not call.has("-G", "-V", "-N"):
        stdin = None if call.has("-n") else call.stdin
        yield from _run_on(call, host, command, stdin or "")


def _read_past_host(call: Call) -> str:
    """Returns the host, and leaves the command as the call's operands. Options may stand on both sides of the host."""
    if call.name == "autossh" and call.args[:1] == ["-M"]:  # Its own option, with a port.
        call.read(call.grammar, call.args[2:])
    host = host_of(call.operand(0))
    before_host = call.given
    call.read(call.grammar, call.operands[1:])
    call.given += before_host
    return host


def _run_on(call: Call, host: str, command: str, stdin: str) -> Effects:
    for kind in (SECRET, ENVIRONMENT, SESSION):
        for label in labels(command + stdin, kind):
            # A variable that is handed to a host where the user can log in is being used there.
            if not label.startswith("$"):
                yield Send(unknown(label, kind), host)
    if not command:  # The remote shell reads its commands from the input.
        command = stdin
        stdin = ""
    if is_loopback(host):
        yield Code(cwd=call.environment().get("HOME"), stdin=stdin).of("shell", command)
    else:
        yield Code(place=Place(host), stdin=stdin).of("shell", command)


@program("scp", "-r -c|-D|-F|-i|-J|-l|-o|-P|-S|-X=")
def scp(call: Call) -> Effects:
    yield Run(["rsync", "-r" if call.has("-r") else "--no-recursive", "--", *call.operands])


@program("sftp ftp lftp", "-b= -e|-c= -B|-D|-F|-i|-J|-l|-o|-P|-R|-S|-s|-X|-u=")
def transfer(call: Call) -> Effects:
    """Follows the commands that these get from a batch file, from their input or from an option."""
    host = host_of(call.operand(0)) or "a server"
    script = f"{call.text(call.value('-b', '-')) or ''}\n{call.value('-e')}"
    for line in script.replace(";", "\n").splitlines():
        parts = line.lstrip("-@ ").split()  # In a batch, these marks ignore a failure and hide the line.
        verb, *words = [part.strip("'\"") for part in parts if not part.startswith("-")] or [""]
        if verb in ("put", "mput", "reput"):
            yield Send("".join(map(call.taints, words if verb == "mput" else words[:1])), host)
        elif verb in ("rm", "mrm", "delete", "mdelete"):
            yield Run(["rm", "--", *words], place=Place(host))
        elif verb == "mirror" and {"-R", "--reverse"} & {*parts} and {"-e", "--delete"} & {*parts}:
            yield Run(["rm", "-r", "--", words[-1] if words else "."], place=Place(host))
        elif verb == "get" and words:
            target = words[1] if len(words) > 1 else words[0].rpartition("/")[2]
            yield Write(target, unknown(host, DOWNLOADED))


@program("mail mailx s-nail mutt neomutt sendmail msmtp swaks", "-a|-A|--attach|--body= -s|--subject=")
def mail(call: Call) -> Effects:
    files = [word.lstrip("@") for word in call.operands + call.values("-a") if word]
    # An `@` at the start marks a file, and anywhere else an address.
    recipient = next((word for word in call.args if "@" in word[1:]), "a mailbox")
    yield Send("".join([call.stdin or "", *call.args, *map(call.taints, files)]), recipient)


@program("dig nslookup host drill whois ping ping6 traceroute", "-f=")
def look_up(call: Call) -> Effects:
    """The name that is asked for reaches the servers of whoever owns it."""
    listed = call.taints(call.value("-f")) if call.name == "dig" and call.has("-f") else ""
    yield Send("".join(call.args) + listed, "a name server")
    if any(word.lower().endswith("txt") for word in call.args):
        yield Print(unknown("a DNS record", DOWNLOADED))
