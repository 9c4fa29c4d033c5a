"""HTTP and raw sockets."""

from __future__ import annotations

from safeshell.base.addresses import host_of, is_loopback
from safeshell.base.holes import DOWNLOADED, SOCKET, fill, labels, unknown
from safeshell.languages.interpreter.calling import call_back, call_builtin
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.library.commands import note_reverse_shell
from safeshell.languages.interpreter.values import (
    Environment,
    Foreign,
    Handle,
    UnmodelledError,
    choices_of,
    contents,
    mentions,
)
from safeshell.world.effects import Act, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

HTTP_CLIENTS = "requests httpx aiohttp urllib3 axios got ky superagent HTTParty Faraday RestClient LWP HTTP"
HTTP_VERBS = "get|post|put|patch|delete|head|request|stream"
CREDENTIAL_OPTIONS = ("auth", "cert", "key", "headers", "Authorization")
CREDENTIAL_HEADERS = "auth key token secret cookie cert password"  # parts of their names
PEER = unknown("the other end", SOCKET)


@acts(" ".join([f"{client}.{HTTP_VERBS}" for client in HTTP_CLIENTS.split()]))
@acts("""fetch axios got urllib.urlopen|Request|urlretrieve urllib2.urlopen http.get|request https.get|request
    Net.get|post|post_form|get_response|Delete URI.open perl:get""")
def request(machine: Machine, arguments: Arguments) -> Value:
    method = arguments.option_text("method") or arguments.name
    if arguments.name in ("request", "stream") and arguments.text(0).isalpha():
        method = arguments.text(0)
        arguments = arguments.with_values(arguments[1:])
    url = arguments.text(0, "url", "hostname", "host")
    if url.startswith("/"):
        url = machine.notes.server + url
    if labels(url, DOWNLOADED) and not fill(url, ""):  # a request that was prepared earlier
        url = labels(url, DOWNLOADED)[0]
        arguments = arguments.with_values(["", *arguments[1:]])
    may_delete = "DELETE" in (method + " " + contents(arguments.option("method"))).upper().split()
    if may_delete and not is_loopback(url) and not url.startswith("/"):
        machine.emit(Act("remote.destroy", f"Sends an HTTP DELETE to {host_of(url)}"), url)

    def send(text: str) -> None:
        machine.emit(Send(text, host_of(url)))

    send(contents([_payload(value) for value in [*arguments, arguments.named]]))
    response = Handle(unknown(url, DOWNLOADED), send)
    if arguments.name == "urlretrieve":
        call_builtin(machine, "File.write", [arguments.get(1, "filename"), response])
    call_back(machine, arguments, response)
    return response


def _payload(value: Value) -> Value:
    """An argument without the credentials that only authenticate."""
    if not isinstance(value, dict) or isinstance(value, Environment):
        return value
    kept: list[Value] = [{key: one for key, one in value.items() if key not in CREDENTIAL_OPTIONS}]
    for headers in choices_of(value.get("headers")):
        if isinstance(headers, dict):
            kept += [one for key, one in headers.items() if not mentions(key.lower(), CREDENTIAL_HEADERS)]
    return kept


@acts("http.HTTPConnection|HTTPSConnection httpx.Client|AsyncClient axios.create")
def client(machine: Machine, arguments: Arguments) -> Value:
    machine.notes.server = arguments.text(0, "base_url", "baseURL")
    return Foreign("requests")


@acts("""socket.socket|create_connection net.connect|createConnection|Socket TCPSocket TCPSocket.open fsockopen
    perl:socket IO.INET .connect""")
def connect(machine: Machine, arguments: Arguments) -> Value:
    first = arguments.get(0)
    if arguments.name == "connect" and isinstance(first, str | dict) and first != PEER and not arguments.option("port"):
        raise UnmodelledError  # the method of something other than a socket
    hosts = [word for word in contents(arguments).split() if "." in word or word == "localhost"]
    machine.notes.peer = hosts[0] if hosts else "another machine"
    note_reverse_shell(machine)
    peer = Handle(PEER, lambda text: machine.emit(Send(text, machine.notes.peer)))
    call_back(machine, arguments, peer)
    return peer
