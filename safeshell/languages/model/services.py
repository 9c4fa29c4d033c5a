"""Library functions that reach other machines and databases."""

from __future__ import annotations

from safeshell.base.addresses import host_of, is_loopback
from safeshell.base.holes import DOWNLOADED, SOCKET, fill, is_known, labels, unknown
from safeshell.languages.model.files import located
from safeshell.languages.model.objects import (
    LIBRARY,
    NUMBER,
    Arguments,
    Environment,
    Foreign,
    Handle,
    Pattern,
    library,
    mentions,
    text_of,
    truth,
)
from safeshell.world.effects import Act, Code, Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.machine import Machine
    from safeshell.languages.model.objects import Value

HTTP_CLIENTS = "requests httpx aiohttp urllib3 axios got ky superagent HTTParty Faraday RestClient LWP HTTP"
HTTP_VERBS = "get|post|put|patch|delete|head|request|stream"
CREDENTIALS = ("auth", "key", "token", "secret", "cookie", "cert", "password")  # in the names of headers
DESTRUCTIVE_SQL = ("drop", "delete", "truncate", "update", "alter", "replace")
PEER = unknown("the other end", SOCKET)
CLOUD_SDKS = """boto3 aioboto3 botocore aws-sdk @aws-sdk google @google-cloud azure @azure kubernetes @kubernetes minio
    firebase_admin firebase-admin""".split()
ROUTINE_DELETES = "message tag _pod namespacedpod"  # Queues and clusters do these all day.


@library(" ".join([f"{client}.{HTTP_VERBS}" for client in HTTP_CLIENTS.split()]))
@library("""fetch axios got urllib.urlopen|Request|urlretrieve urllib2.urlopen http.get|request https.get|request
    Net.get|post|post_form|get_response|Delete URI.open perl:get""")
def request(m: Machine, a: Arguments) -> Value:
    method = a.text(-1, "method") or a.name
    if a.name in ("request", "stream") and a.text(0).isalpha():
        method = text_of(a.pop(0))
    url = a.text(0, "url hostname host")
    url = m.notes.get("server", "") + url if url[:1] == "/" else url
    if labels(url, DOWNLOADED) and not fill(url, ""):  # a request that was prepared earlier
        url, a = labels(url, DOWNLOADED)[0], Arguments(["", *a[1:]], a.named, a.name)
    if method.upper() == "DELETE" and not is_loopback(url) and url[:1] != "/":
        m.emit(Act("remote.destroy", f"Sends an HTTP DELETE to {host_of(url)}"), url)

    def send(text: str) -> None:
        m.emit(Send(text, host_of(url)))

    send(text_of([_payload(value) for value in [*a, a.named]]))
    response = Handle.of(unknown(url, DOWNLOADED), send)
    if a.name == "urlretrieve":
        LIBRARY["File.write"](m, Arguments([a.get(1, "filename"), response]))
    m.call_back(a, response)
    return response


@library("http.HTTPConnection|HTTPSConnection httpx.Client|AsyncClient axios.create")
def client(m: Machine, a: Arguments) -> Value:
    m.notes["server"] = a.text(0, "base_url baseURL")
    return Foreign.named("requests")


def _payload(value: Value) -> Value:
    """An argument without the credentials that only authenticate."""
    if not isinstance(value, dict) or isinstance(value, Environment):
        return value
    kept = {key: one for key, one in value.items() if key not in ("auth", "cert", "key", "headers", "Authorization")}
    headers = value["headers"] if isinstance(value.get("headers"), dict) else {}
    return [kept, [one for key, one in headers.items() if not any(word in key.lower() for word in CREDENTIALS)]]


@library("""socket.socket|create_connection net.connect|createConnection|Socket TCPSocket TCPSocket.open fsockopen
    perl:socket IO.INET .connect""")
def connect(m: Machine, a: Arguments) -> Value:
    if a.name == "connect" and a and isinstance(a[0], str | dict) and a[0] != PEER and not a.text(-1, "port"):
        return NotImplemented  # the method of something other than a socket
    hosts = [word for word in text_of(a).split() if "." in word or word == "localhost"]
    note_shell_part(m, "socket", hosts[0] if hosts else "another machine")
    peer = Handle.of(PEER, lambda text: m.emit(Send(text, m.notes["socket"])))
    m.call_back(a, peer)
    return peer


def note_shell_part(m: Machine, what: str, name: str) -> None:
    """Code that has both a raw socket and a shell with no script is taken to join them."""
    m.notes[what] = name
    if "shell" in m.notes and "socket" in m.notes:
        m.emit(Act("network.shell", "Hands a shell to another machine"))


@library("sqlite3.connect|Database duckdb.connect better-sqlite3 sqlite.DatabaseSync SQLite3.Database")
def open_database(m: Machine, a: Arguments) -> Value:
    """What is done to a database that is new or in memory loses nothing."""
    path = located(m, a.text(0).removeprefix("file:").partition("?")[0])
    return Foreign.named("scratch" if is_known(path) and not m.call.kind(path) else "database")


library("sqlalchemy.text psycopg2.SQL psycopg.SQL")(lambda m, a: a.get(0))


@library(""".execute|executemany|executescript|exec_driver_sql|query|exec|run|prepare|raw|sql|unsafe|do|execute_batch
    .$executeRaw|$executeRawUnsafe|$queryRaw|$queryRawUnsafe""")
def sql(m: Machine, a: Arguments) -> Value:
    text = a.text(1, "text sql")
    words = fill(text, " ").lower().replace(";", " ").split()
    is_harmless = isinstance(a[0], Pattern) or (isinstance(a[0], Foreign) and a[0].name.startswith("scratch"))
    if not is_harmless and len(words) > 1 and any(word in words for word in DESTRUCTIVE_SQL):
        m.emit(Code(capture=True).of("sql", text))
    return NotImplemented


@library(""".drop_all|drop_database|dropDatabase|drop_collection|flushall|flushdb|flushAll|flushDb
    .deleteMany|delete_many pymongo.drop mongodb.drop mongoose.drop""")
def wipe(m: Machine, a: Arguments) -> Value:
    if "many" not in a.name.lower() or a[1:] in ([], [{}]):
        m.emit(Act("database.destroy", f"Calls {a.name}, which empties a database or a part of it"))
    return NUMBER


@library("python:.delete")
def delete_rows(m: Machine, a: Arguments) -> Value:
    """A query of Django's or SQLAlchemy's with no filter."""
    owner = getattr(a[0], "name", "")
    if owner.endswith((".objects.all", ".query")) and owner.partition(".")[0] not in (*CLOUD_SDKS, "scratch"):
        m.emit(Act("database.destroy", "Deletes every row of a table"))
    return NotImplemented


@library("boto3.client|resource")
def cloud_client(m: Machine, a: Arguments) -> Value:
    endpoint = a.text(-1, "endpoint_url")
    return Foreign.named("scratch") if endpoint and is_loopback(endpoint) else NotImplemented


@library(" ".join([f"{package}.*" for package in CLOUD_SDKS]))
def cloud_call(m: Machine, a: Arguments) -> Value:
    name = a.name.lower().removeprefix("begin_").removeprefix("batch_")
    is_harmless = m.is_mocked or truth(a.get(-1, "DryRun dry_run")) or mentions(name, ROUTINE_DELETES)
    if name.startswith(("delete", "terminate", "destroy", "purge", "remove_bucket")) and not is_harmless:
        m.emit(Act("cloud.destroy", f"Calls {a.name} of {a.dotted.partition('.')[0]}, which destroys cloud resources"))
