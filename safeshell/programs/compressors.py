"""Programs that compress or expand one file at a time."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, without_holes
from safeshell.host import TooLargeError
from safeshell.programs import program
from safeshell.world.disk import hole_for
from safeshell.world.effects import Copy, Move, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


OPTIONS = """-c|--stdout|--to-stdout -d|--decompress|--uncompress -k|--keep -f|--force -l|--list -t|--test -o=
    --rm -S|--suffix= -T|--threads="""
SUFFIXES = {
    "gzip": ".gz",
    "gunzip": ".gz",
    "pigz": ".gz",
    "bzip2": ".bz2",
    "bunzip2": ".bz2",
    "xz": ".xz",
    "unxz": ".xz",
    "zstd": ".zst",
}
EXPANDERS = ("gunzip", "bunzip2", "unxz")
MAX_GZIP = 100_000  # bytes
GZIP_FORMAT = 31  # zlib's `wbits` for it


@program(" ".join(SUFFIXES), OPTIONS, "prefixes")
def compress(call: Call) -> Effects:
    if call.has("-l", "-t"):
        return
    expands = call.has("-d") or call.name in EXPANDERS
    if call.has("-c") or call.operands in ([], ["-"]):
        yield Print(_output(call, expands))
        return
    suffix = call.value("-S") or SUFFIXES[call.name]
    keeps_source = call.last("-k", "--rm") != "--rm" if call.name == "zstd" else call.has("-k")
    for word in call.operands:
        usual_target = word.removesuffix(suffix) if expands else word + suffix
        target = call.value("-o") or usual_target
        if call.kind(word) == "file" and (call.has("-f") or call.kind(target) != "file"):
            yield Copy(word, target) if keeps_source else Move(word, target)


@program("zcat gzcat bzcat xzcat zstdcat", OPTIONS, "prefixes")
def zcat(call: Call) -> Effects:
    if not call.has("-l", "-t"):
        yield Print(_output(call, expands=True))


def _output(call: Call, expands: bool) -> str:
    """gzip's is worked out, because a command may be packed with it and piped to a shell."""
    text = call.input(call.operands)
    is_worked_out = call.name in ("gzip", "gunzip", "zcat", "gzcat") and call.wanted and is_known(text)
    output = _gzip(text, expands) if is_worked_out else ""
    if output:
        return output
    return (_packed_files(call, text) if expands and call.wanted else "") + derived(call.name, text)


def _packed_files(call: Call, text: str) -> str:
    """Holes for the files that the input came from, as for large ones. What needs their content can then stream it."""
    journal = call.disk.journal
    texts = [call.input([word]) for word in call.operands] or [text]
    origins = [origin for (origin, _), content in journal.texts.items() if content and content in texts]
    errors = [journal.unread.setdefault(origin, TooLargeError(origin, "is compressed")) for origin in origins]
    return "".join(map(hole_for, errors))


def _gzip(text: str, expands: bool) -> str:
    """What gzip makes of a short text, or ""."""
    import zlib  # lazy

    try:
        data = text.encode(errors="surrogateescape")
        if len(data) > MAX_GZIP:
            return ""
        if expands:
            stream = zlib.decompressobj(wbits=GZIP_FORMAT)
            data = stream.decompress(data, MAX_GZIP)
            if not stream.eof or stream.unused_data:  # We have only a part of the output.
                return ""
        else:
            data = zlib.compress(data, wbits=GZIP_FORMAT)
    except (zlib.error, ValueError):
        return ""
    return without_holes(data.decode(errors="surrogateescape"))
