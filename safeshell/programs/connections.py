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
    peer = "localhost" if call.has("-U") else ANYONE if call.has("-l") else call.operand(0)
    if not call.has("-z"):
        yield from connect(peer, call.stdin, call.value("-e"))


@program("socat", "-u -U -t|-T|-b|-lf=", "words")
def socat(call: Call) -> Effects:
    peer, command, sent = "localhost", "", call.stdin
    for position, address in enumerate(call.operands[-2:]):
        kind, _, value = (f"file:{address}" if address[:1] in "/." else address).partition(":")
        kind, value = kind.lower(), value.partition(",")[0]
        if kind.startswith(SOCAT_NETWORKS):
            peer = ANYONE if kind.endswith(("-l", "-listen")) else host_of(value)
        elif kind.partition(",")[0] in ("exec", "system", "shell"):
            command = value.strip("'\"") or "sh"
        elif kind in ("file", "open", "gopen", "create", "creat"):
            if kind.startswith("creat") or call.has("-u" if position else "-U"):
                yield Write(value, unknown(peer, SOCKET))
            else:
                sent = call.taints(value)
    yield from connect(peer, sent, command)


@program("ssh autossh", "-o= -n -G|-V|-N -B|-b|-c|-D|-E|-e|-F|-I|-i|-J|-L|-l|-m|-O|-p|-Q|-R|-S|-W|-w=", "ordered")
def ssh(call: Call) -> Effects:
    if call.name == "autossh" and call.args[:1] == ["-M"]:
        call.read(call.grammar, call.args[2:])
    host, given = host_of(call.operand(0)), call.given
    call.read(call.grammar, call.operands[1:])  # Options may follow the host too.
    call.given += given
    command, stdin = " ".join(call.operands), "" if call.has("-n") else call.stdin or ""
    for option in call.values("-o"):
        name, _, value = option.replace("=", " ", 1).partition(" ")
        if name.lower() in ("proxycommand", "localcommand"):
            yield Code(capture=True).of("shell", value)
        command = value if name.lower() == "remotecommand" else command
    if host and not call.has("-G"):
        # A variable that is handed to a host where the user can log in is being used there.
        for kind in (SECRET, ENVIRONMENT, SESSION):
            yield from (Send(unknown(name, kind), host) for name in labels(command + stdin, kind) if name[:1] != "$")
        place, cwd = (None, call.environment().get("HOME")) if is_loopback(host) else (Place(host), None)
        yield Code(place=place, cwd=cwd, stdin=stdin if command else "").of("shell", command or stdin)


@program("scp", "-r -c|-D|-F|-i|-J|-l|-o|-P|-S|-X=")
def scp(call: Call) -> Effects:
    yield Run(["rsync", "-r" if call.has("-r") else "--no-recursive", "--", *call.operands])


@program("sftp ftp lftp", "-b= -e|-c= -B|-D|-F|-i|-J|-l|-o|-P|-R|-S|-s|-X|-u=")
def transfer(call: Call) -> Effects:
    host = host_of(call.operand(0)) or "a server"
    script = f"{call.text(call.value('-b', '-')) or ''}\n{call.value('-e')}"
    for line in script.replace(";", "\n").splitlines():
        verb, *words = [word.strip("'\"") for word in line.lstrip("-@ ").split() if word[0] != "-"] or [""]
        if verb in ("put", "mput", "reput"):
            yield Send("".join(map(call.taints, words if verb == "mput" else words[:1])), host)
        elif verb in ("rm", "mrm", "delete", "mdelete"):
            yield Run(["rm", "--", *words], place=Place(host))
        elif verb == "get" and words:
            yield Write(words[1] if words[1:] else words[0].rpartition("/")[2], unknown(host, DOWNLOADED))


@program("mail mailx s-nail mutt neomutt sendmail msmtp swaks", "-a|-A|--attach|--body= -s|--subject=")
def mail(call: Call) -> Effects:
    files = [word.lstrip("@") for word in call.operands + call.values("-a") if word]
    recipient = next((word for word in call.args if "@" in word[1:]), "a mailbox")
    yield Send("".join([call.stdin or "", *call.args, *map(call.taints, files)]), recipient)


@program("dig nslookup host drill whois ping ping6 traceroute", "-f=")
def look_up(call: Call) -> Effects:
    """The name that is asked for reaches the servers of whoever owns it."""
    listed = call.taints(call.value("-f")) if call.name == "dig" and call.has("-f") else ""
    yield Send("".join(call.args) + listed, "a name server")
    if any(word.lower().endswith("txt") for word in call.args):
        yield Print(unknown("a DNS record", DOWNLOADED))
