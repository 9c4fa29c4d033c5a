"""Downloads and uploads. Each is followed as the call of curl that does the same."""

from __future__ import annotations

from safeshell.base.holes import actual
from safeshell.base.paths import basename
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.native import output_of
from safeshell.evaluate.powershell.paths import inside, kind_of, located
from safeshell.evaluate.powershell.values import Item, Mutable, text_of
from safeshell.world.effects import Send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

REQUEST = """Uri=0 Method|CustomMethod= Body= Form= Headers= InFile= OutFile= ContentType= UserAgent= UseBasicParsing
    TimeoutSec|ConnectionTimeoutSeconds|OperationTimeoutSeconds= Credential= Token= Authentication= Proxy= WebSession=
    SessionVariable= MaximumRedirection= MaximumRetryCount= RetryIntervalSec= Certificate= StatusCodeVariable=
    ResponseHeadersVariable= SslProtocol= PassThru Resume SkipCertificateCheck SkipHttpErrorCheck"""
MAIL = "To=0 Subject=1 Body=2 SmtpServer=3 From= Attachments= Cc= Bcc= Port= Credential= UseSsl BodyAsHtml"


def _payload(ps: Session, value: Value) -> str:
    """A table's fields as a form, with the content of the files among them."""
    if isinstance(value, Mutable) and value.kind != "list":
        form = ps.nested(lambda: "&".join([f"{name}={_payload(ps, inner)}" for name, inner in ps.pairs(value)]))
        ps.trace.spend("TEXT", len(form))
        return form
    if isinstance(value, Item):
        return ps.disk.taints(ps.disk.resolve(value.path, ps.cwd))
    return actual(ps.shown((value,))).removesuffix("\n")


@cmdlet("invoke-webrequest invoke-restmethod", REQUEST)
def invoke_webrequest(ps: Session, use: Use) -> Value:
    url = use.text("uri")
    words = ["curl", "--url", url]
    words += ["-X", use.text("method")] if "method" in use.given else []
    if isinstance(headers := use.given.get("headers"), Mutable):
        words += [word for name, value in ps.pairs(headers) for word in ("-H", f"{name}: {actual(text_of(value))}")]
    if body := "".join([_payload(ps, value) for value in (use.inputs, use.given.get("body"), use.given.get("form"))]):
        words += ["--data-raw", body]
    words += ["-T", located(ps, use.text("infile"))] if "infile" in use.given else []
    if "outfile" in use.given:
        path = located(ps, use.text("outfile"))
        words += ["-o", inside(path, url.partition("?")[0]) if kind_of(ps, path) == "dir" else path]
    output = output_of(ps, words)
    use.succeeds = None
    return output


@cmdlet("start-bitstransfer", "Source=0 Destination=1 TransferType= Priority= Asynchronous", changes=True)
def start_bitstransfer(ps: Session, use: Use) -> Value:
    source = use.text("source")
    destination = use.text("destination") or basename(source)
    is_upload = "://" in destination
    words = ["-T", located(ps, source), destination] if is_upload else ["-o", located(ps, destination), source]
    output_of(ps, ["curl", *words])
    return None


@cmdlet("send-mailmessage", MAIL)
def send_mailmessage(ps: Session, use: Use) -> Value:
    files = [ps.item(located(ps, text_of(word)), False) for word in use.objects("attachments")]
    text = use.text("subject") + use.text("body") + "".join([_payload(ps, file) for file in files])
    ps.record(Send(text, use.text("to")))
    return None
