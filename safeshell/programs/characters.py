"""Filters that translate, encode or lay out characters."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, taints, without_holes
from safeshell.base.options import number
from safeshell.programs import program
from safeshell.programs.filters import text_filter
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

BASE64 = "-d|-D|--decode -w|--wrap= -i --output|-o="
XXD = """-r|-revert -p|-ps|-plain|-postscript -l|-len= -c|-cols= -s|-seek|-skip= -g|-groupsize= -o|-offset= -n|-name=
    -i|-include -a|-autoskip -b|-bits -C|-capitalize -u|-uppercase"""
ASCII = range(128)
TR_ESCAPES = tuple("abfnrtv01234567")
BASE64_WIDTH = 76
DUMP_WIDTH = 60


@text_filter("tr", "-d|--delete -s|--squeeze-repeats", "ordered prefixes", skip=2)
def tr(call: Call, text: str) -> str | None:
    old = _characters(call.operand(0))
    new = _characters(call.operand(1))
    if old is None or new is None:
        return None
    if call.has("-d"):
        text = text.translate(str.maketrans("", "", old))
    elif new:  # A second set that is too short repeats its last character.
        text = text.translate(str.maketrans(old, new.ljust(len(old), new[-1])[: len(old)]))
    return _squeezed(text, new if len(call.operands) > 1 else old) if call.has("-s") else text


def _characters(notation: str) -> str | None:
    """The characters of one of tr's sets, with its escapes, classes and ranges written out. None for other forms."""
    from safeshell.syntax.escapes import decode_escapes  # lazy

    escapes = notation.replace("\\\\", "").split("\\")[1:]
    if any(not escape.startswith(TR_ESCAPES) for escape in escapes):
        return None
    notation = decode_escapes(notation, "printf")
    if not notation.isascii() or "[=" in notation or ("[" in notation and "*" in notation):
        return None
    found = ""
    index = 0
    while index < len(notation):
        first = notation[index]
        last = notation[index + 2 : index + 3]
        if notation.startswith("[:", index) and ":]" in notation[index:]:
            name, _, _ = notation[index + len("[:") :].partition(":]")
            found += _members(name)
            index += len(f"[:{name}:]")
        elif last and notation[index + 1] == "-":
            found += "".join(map(chr, range(ord(first), ord(last) + 1)))
            index += len("a-z")
        else:
            found += first
            index += 1
    return found


def _members(name: str) -> str:
    from safeshell.base.patterns import CLASSES  # lazy

    return "".join(filter(CLASSES[name], map(chr, ASCII))) if name in CLASSES else ""


def _squeezed(text: str, characters: str) -> str:
    """The text with each run of one of these characters cut to one."""
    kept = text[:1]
    repeats = zip(text, text[1:], strict=False)
    return kept + "".join([char for before, char in repeats if char != before or char not in characters])


@text_filter("base64 gbase64", BASE64, encodes=True)
def base64(call: Call, text: str) -> str | None:
    import binascii  # lazy

    if call.has("-d"):
        return _recoded(text, lambda data: binascii.a2b_base64(data + b"=="))  # Padding may be left out.
    width = number(call.value("-w", "0" if call.disk.host.bsd else str(BASE64_WIDTH)), -1)
    encoded = _recoded(text, lambda data: binascii.b2a_base64(data, newline=False))
    if encoded is None or width < 0:
        return None
    if width:
        return _wrapped(encoded, width)
    return encoded + "\n" if call.disk.host.bsd else encoded


def _wrapped(text: str, width: int) -> str:
    return "".join([text[start : start + width] + "\n" for start in range(0, len(text), width)])


@program("xxd", XXD, "ordered")
def xxd(call: Call) -> Effects:
    """Its second operand is not more input, but where the output goes."""
    text = call.input(call.operands[:1])
    output = call.operand(1, "-")
    if call.wanted or output != "-" or taints(text):
        result = _plain_dump(call, text)
        text = derived("xxd", text) if result is None else result
    yield Print(text) if output == "-" else Write(output, text)
    yield Exit(None)


def _plain_dump(call: Call, text: str) -> str | None:
    if not call.has("-p") or not call.has_only("-p", "-r"):
        return None
    if call.has("-r"):
        return _recoded(text, lambda data: bytes.fromhex(data.decode()))
    return _recoded(text, lambda data: _wrapped(data.hex(), DUMP_WIDTH).encode())


def _recoded(text: str, recode: Callable[[bytes], bytes]) -> str | None:
    if not is_known(text):
        return None
    try:
        data = recode(text.encode(errors="surrogateescape"))
    except ValueError:
        return None
    return without_holes(data.decode(errors="surrogateescape"))


@text_filter("iconv", "-f|--from-code= -t|--to-code= --output|-o= -c")
def iconv(call: Call, text: str) -> str | None:
    """What it gives in UTF-8 is worked out, as that is how SQL in another encoding reaches a client."""
    if not is_known(text) or not call.value("-t", "UTF-8").upper().replace("-", "").startswith("UTF8"):
        return None
    try:
        return without_holes(text.encode(errors="surrogateescape").decode(call.value("-f", "UTF-8")))
    except (LookupError, ValueError):
        return None


@text_filter("nl od hexdump hd strings column fmt pr paste expand unexpand comm join", "-w= -s= -d= -n=")
@text_filter("uuencode basenc envsubst", "-w=")
@text_filter("base32", BASE64)
def opaque(_call: Call, _text: str) -> None:
    """We don't work these out, but know that they show what they read."""
