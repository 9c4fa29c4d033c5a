"""Programs that pass text on. We work out the simple ones, and follow the taints through the rest."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, taints, unknown, without_holes
from safeshell.base.options import number
from safeshell.programs import program
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.base.options import Style
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Transform = Callable[[Call, str], str | None]

EITHER = Exit(None)
SORT = """--output|-o= -r|--reverse -u|--unique -z|--zero-terminated -T|--temporary-directory=
    -k|--key|-t|--field-separator|-S|--buffer-size="""
DIFF = "-q|--brief -U|-C|-W|--width|-x|--exclude|-X|--exclude-from|-I|--ignore-matching-lines|-F|-L|--label="


def text_filter(names: str, spec: str = "", style: Style = "system", skip: int = 0) -> Callable[[Transform], Transform]:
    """Describes a filter by what it makes of its input, or None if we can't tell. `skip` operands aren't files."""

    def register(transform: Transform) -> Transform:
        def describe(call: Call) -> Effects:
            text = call.input(call.operands[skip:])
            if call.wanted or call.has("--output") or taints(text):
                result = transform(call, text)
                text = derived(call.name, text) if result is None else result
            yield Write(call.value("--output"), text, "edit") if call.has("--output") else Print(text)
            yield EITHER

        program(names, spec, style)(describe)
        return transform

    return register


def _join(lines: list[str]) -> str:
    return "".join([line + "\n" for line in lines])


@text_filter("cat less more most bat batcat pv", "-u -s")
def cat(call: Call, text: str) -> str | None:
    return None if call.unlisted and call.name == "cat" else text


@text_filter("head tail ghead gtail", "-n|--lines= -c|--bytes= -f|-F|--follow=? -q -s|--sleep-interval= --pid=")
def head(call: Call, text: str) -> str | None:
    count = call.value("-c") or call.value("-n") or "".join([word[1:] for word in call.unlisted]) or "10"
    size = number(count[1:] if count[0] in "+-" else count, -1)
    if size < 0 or not is_known(text):
        return None if call.has("-c") else text
    items = list(text) if call.has("-c") else text.splitlines(keepends=True)
    if "head" in call.name:
        return "".join(items[: -size or None] if count[0] == "-" else items[:size])
    return "".join(items[max(size - 1 if count[0] == "+" else len(items) - size, 0) :])


@text_filter("sort gsort shuf", SORT)
def sort(call: Call, text: str) -> str:
    lines = list(dict.fromkeys(text.splitlines())) if call.has("-u") else text.splitlines()
    return text if call.has("-z") else _join(sorted(lines, reverse=call.has("-r")))


@text_filter("tac")
def tac(_call: Call, text: str) -> str:
    return _join(text.splitlines()[::-1])


@text_filter("rev")
def rev(_call: Call, text: str) -> str | None:
    return _join([line[::-1] for line in text.splitlines()]) if is_known(text) else None


@program("uniq", "-f|--skip-fields= -s|--skip-chars= -w|--check-chars= -c|--count", "system")
def uniq(call: Call) -> Effects:
    text = call.input(call.operands[:1])
    text = derived("uniq", text) if call.has("-c") else _join(list(dict.fromkeys(text.splitlines())))
    yield Write(call.operands[1], text) if call.operands[1:] else Print(text)


def _ranges(spec: str) -> list[range] | None:
    """The positions in a list such as `1,3-5,7-`."""
    bounds = [part.partition("-") for part in spec.split(",")]
    if not all((low + high).isdecimal() for low, _, high in bounds):
        return None
    return [range(number(low, 1), number(high if dash else low, 10**9) + 1) for low, dash, high in bounds]


@text_filter("cut", "-d|--delimiter= -f|--fields= -c|-b|--characters|--bytes= -s")
def cut(call: Call, text: str) -> str | None:
    ranges = _ranges(call.value("-f") or call.value("-c"))
    if ranges is None or call.unlisted or (call.has("-c") and not is_known(text)):
        return None
    delimiter = (call.value("-d") or "\t") if call.has("-f") else ""

    def select(line: str) -> str:
        items = line.split(delimiter) if delimiter else list(line)
        return delimiter.join([item for at, item in enumerate(items, 1) if any(at in span for span in ranges)])

    return _join([select(line) if delimiter in line else line for line in text.splitlines()])


def _characters(spec: str) -> str:
    from safeshell.base.patterns import CLASSES  # lazy
    from safeshell.syntax.escapes import decode_escapes  # lazy

    spec = decode_escapes(spec, "printf")
    for name, test in CLASSES.items():
        if name in spec:
            spec = spec.replace(f"[:{name}:]", "".join(filter(test, map(chr, range(128)))).replace("-", ""))
    found, index = "", 0
    while index < len(spec):
        is_range = spec[index + 1 : index + 2] == "-" and index + 2 < len(spec) and spec[index + 2].isascii()
        found += "".join(map(chr, range(ord(spec[index]), ord(spec[index + 2]) + 1))) if is_range else spec[index]
        index += 3 if is_range else 1
    return found


@text_filter("tr", "-d|--delete -s|--squeeze-repeats -c|-C|--complement", "ordered prefixes", skip=2)
def tr(call: Call, text: str) -> str | None:
    old, new = _characters(call.operand(0)), _characters(call.operand(1))
    if call.has("-c") or not is_known(old + new):
        return None
    if call.has("-d"):
        return text.translate(dict.fromkeys(map(ord, old)))
    if new:
        text = text.translate(dict(zip(map(ord, old), new.ljust(len(old), new[-1]), strict=False)))
    squeezed = (new or old) if call.has("-s") else ""
    pairs = zip(text, "\0" + text, strict=False)
    return "".join([char for char, before in pairs if char != before or char not in squeezed])


@text_filter("base64 base32 gbase64", "-d|-D|--decode -w|--wrap= -i --output|-o=")
@text_filter("xxd", "-d|-r|-revert -p|-ps|-plain -l= -c= -s=", "")
def code(call: Call, text: str) -> str | None:
    import binascii  # lazy

    if not is_known(text) or "32" in call.name or (call.name == "xxd" and not call.has("-p")):
        return None
    try:
        data = text.encode(errors="surrogateescape")
        if call.name == "xxd":
            data = bytes.fromhex(text) if call.has("-d") else binascii.hexlify(data) + b"\n"
        else:
            data = binascii.a2b_base64(data + b"==") if call.has("-d") else binascii.b2a_base64(data)
    except ValueError:
        return None
    return without_holes(data.decode(errors="surrogateescape"))


@text_filter("fold", "-w|--width= -s")
def fold(call: Call, text: str) -> str | None:
    width = call.value("-w", "80")[:6]
    if call.has("-s") or call.unlisted or not is_known(text) or not width.isdecimal() or not int(width):
        return None
    size = int(width)
    return _join([line[at : at + size] for line in text.splitlines() for at in range(0, len(line) or 1, size)])


@text_filter("nl od hexdump hd strings column fmt pr paste expand unexpand comm join", "-w= -s= -d= -n=")
@text_filter("uuencode basenc envsubst", "-w=")
@text_filter("iconv", "-f|--from-code= -t|--to-code= --output|-o=")
def opaque(_call: Call, _text: str) -> None:
    return None


@program("diff sdiff colordiff", DIFF, "system")
def diff(call: Call) -> Effects:
    shown = "" if call.has("-q") else "".join([taints(call.input([word])) for word in call.operands])
    yield Print(shown or unknown("diff"))
    yield EITHER
