"""Decoding what may hide code, and the conversions that hand a secret back in another form."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.library import acts, computes
from safeshell.languages.interpreter.values import Bytes, Handle, UnmodelledError, vague

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

URL_SAFE = bytes.maketrans(b"-_", b"+/")


@computes(
    """re.findall|finditer|split base64.b64encode|urlsafe_b64encode binascii.hexlify btoa base64_encode
    encode_base64 Base64.encode64|strict_encode64 yaml.safe_load|load tomllib.load|loads YAML.load
    urllib.urlencode|quote encodeURIComponent URLSearchParams zlib.compress|decompress gzip.compress|decompress
    marshal.loads codecs.decode|encode csv.reader|DictReader dotenv.parse util.inspect reverse""",
    takes=None,
    keywords=None,
)
def converted(machine: Machine, arguments: Arguments) -> Value:
    """Unlike a library that we don't know, these give back what they got, so its taints carry over."""
    raise UnmodelledError


@acts("yaml.dump|safe_dump")
def converted_and_written(machine: Machine, arguments: Arguments) -> Value:
    """The same for those that also write to a stream."""
    for handle in arguments.everything()[1:]:
        if isinstance(handle, Handle):
            handle.write(vague(arguments.get(0)))
    return vague(arguments)


@computes(
    """base64.b64decode|urlsafe_b64decode|decodebytes atob base64_decode decode_base64 MIME.decode_base64
    Base64.decode64|strict_decode64""",
    takes=1,
)
def from_base64(machine: Machine, arguments: Arguments) -> Value:
    return _decoded(machine, arguments.known_string(0), "base64")


@computes("bytes.fromhex binascii.unhexlify", takes=1)
def from_hex(machine: Machine, arguments: Arguments) -> Value:
    return _decoded(machine, arguments.known_string(0), "hex")


@computes("Buffer.from", takes=2)
def buffer_of(machine: Machine, arguments: Arguments) -> Value:
    scheme = arguments.text(1)
    if scheme in ("", "utf8"):
        return Bytes(arguments.string(0))
    return _decoded(machine, arguments.known_string(0), scheme)


def _decoded(machine: Machine, text: str, scheme: str) -> str:
    if scheme not in ("hex", "base64", "base64url"):
        raise UnmodelledError
    import binascii  # lazy

    data = text.encode(errors="replace")
    try:
        data = binascii.a2b_hex(data) if scheme == "hex" else binascii.a2b_base64(data.translate(URL_SAFE) + b"==")
        decoded = data.decode()
    except ValueError:
        raise UnmodelledError from None
    if not is_known(decoded):
        raise UnmodelledError
    return Bytes(decoded) if machine.language == "python" else decoded
