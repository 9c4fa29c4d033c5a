"""Programs that pack, unpack and compress files."""

from __future__ import annotations

from safeshell.base.holes import SECRET, UNREAD, derived, fill, is_known, labels, taints, unknown, without_holes
from safeshell.base.options import number, split_at
from safeshell.base.paths import basename
from safeshell.base.patterns import matches
from safeshell.programs import program
from safeshell.world.effects import Code, Copy, Delete, MakeDirectory, Move, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

TAR = """-c|--create -x|--extract|--get -r|--append -u|--update -t|--list --delete -f|--file= -C|--directory=
    -O|--to-stdout -k|--keep-old-files|--skip-old-files --remove-files --exclude= -X|--exclude-from= -T|--files-from=
    --strip-components= -I|--use-compress-program= --to-command= --checkpoint=? --checkpoint-action= --add-file=
    -b|-g|-H|-K|-N|-V|--blocking-factor|--listed-incremental|--format|--starting-file|--newer|--newer-mtime|--label=
    --transform|--xform|--owner|--group|--mode|--mtime|--sort|--warning|--exclude-tag|--exclude-ignore|--suffix="""
COMPRESS = """-c|--stdout|--to-stdout -d|--decompress|--uncompress -k|--keep -f|--force -l|--list -t|--test -o=
    -S|--suffix= -T|--threads="""
MAX_GZIP = 100_000  # bytes
SUFFIXES = {"gzip": ".gz", "gunzip": ".gz", "pigz": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2", "zstd": ".zst"}


def is_excluded(name: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern matches the relative path, or any run of its parts."""
    parts = name.split("/")
    runs = ["/".join(parts[start:end]) for start in range(len(parts)) for end in range(start + 1, len(parts) + 1)]
    return any(matches(pattern.removeprefix("./").strip("/") or "/", run) for pattern in patterns for run in runs)


def packed(call: Call, words: Sequence[str], excluded: Sequence[str] = ()) -> str:
    """What stands for an archive of these files: the taints in them."""
    held = "".join([call.taints(word) for word in words])
    if secrets := [name for name in labels(held, SECRET) if not is_excluded(name, excluded)]:
        return "".join([unknown(name, SECRET) for name in secrets])
    return fill(held, "", SECRET) or unknown("an archive")


def unpack(call: Call, archive: str, directory: str, overwrite: bool, members: Sequence[str]) -> Effects:
    """New files appear in `directory`. Those that are there are replaced, if we can see the archive's names."""
    yield MakeDirectory(directory, taints(call.taints(archive)) or UNREAD)
    origin = call.disk.entry(call.path(archive)).origin if archive != "-" and overwrite else ""
    if origin and call.disk.entries(call.path(directory)):
        from safeshell.host.archives import member_names  # lazy

        strip = number(call.value("--strip-components"), 0)
        for name in member_names(call.disk.host, origin):
            target = f"{directory}/{'/'.join(name.split('/')[strip:])}"
            if (not members or is_excluded(name, members)) and call.kind(target) == "file":
                yield Write(target)


def _with_dashes(call: Call) -> list[str]:
    """The usual spelling of `tar czf a.tgz`, where the letters come first and their values after."""
    words, rest = [], iter(call.args[1:])
    for letter in call.args[0]:
        words.append("-" + letter)
        if call.grammar.takes_value("-" + letter):
            words.append(next(rest, ""))
    return [*words, *rest]


@program("tar gtar bsdtar", TAR, "prefixes")
def tar(call: Call) -> Effects:
    if call.args and call.args[0][:1] != "-":
        call.args = _with_dashes(call)
        call.read(call.grammar, call.args)
    call.take_options_from("TAR_OPTIONS")
    archive, directory = call.value("-f", "-"), call.value("-C", ".")
    actions = [word.removeprefix("exec=") for word in call.values("--checkpoint-action") if word.startswith("exec=")]
    for code in call.values("-I", "--to-command") + actions:
        yield Code(stdin=UNREAD).of("shell", code)
    if call.has("-c", "-r", "-u"):
        words = call.operands + call.values("--add-file") + call.lines(*call.values("-T"))
        sources = [word if word[:1] == "/" else f"{directory}/{word}" for word in words]
        text = packed(call, sources, call.values("--exclude") + call.lines(*call.values("-X")))
        yield Print(text) if archive == "-" else Write(archive, text, "replace" if call.has("-c") else "append")
        if call.has("--remove-files"):
            yield from (Delete(source, recursive=True) for source in sources)
    elif call.has("--delete"):
        yield Write(archive, None, "edit")
    elif call.has("-x") and call.has("-O"):
        yield Print(derived("tar", call.input([archive])))
    elif call.has("-x"):
        yield from unpack(call, archive, directory, not call.has("-k"), call.operands)


@program("zip", "-m|--move -r|--recurse-paths -d|--delete -x|--exclude= -P= -b= -i= -n= -t= -sf")
def zip_(call: Call) -> Effects:
    call.take_options_from("ZIPOPT")
    excluded = split_at(call.args, lambda word: word in ("-x", "--exclude"))[1][1:]
    archive, *sources = [word for word in call.operands if word not in excluded] or ["-"]
    text = packed(call, sources, excluded)
    if archive == "-":
        yield Print(text)
    else:
        path = archive if "." in basename(archive) else archive + ".zip"
        yield Write(path, text, "edit" if call.has("-d") else "append")
    if call.has("-m"):
        yield from (Delete(source, recursive=call.has("-r")) for source in sources)


@program("unzip", "-d= -o -n -p|-c -l|-t|-Z|-v -P= -x=")
def unzip(call: Call) -> Effects:
    call.take_options_from("UNZIP", "UNZIPOPT")
    if call.operands and call.has("-p"):
        yield Print(derived("unzip", call.input(call.operands[:1])))
    elif call.operands and not call.has("-l"):
        yield from unpack(call, call.operands[0], call.value("-d", "."), call.has("-o"), call.operands[1:])


def _gzipped(text: str, expands: bool) -> str:
    """What gzip makes of a short text, or ""."""
    import zlib  # lazy

    try:
        data = text.encode(errors="surrogateescape")
        if len(data) > MAX_GZIP:
            return ""
        stream = zlib.decompressobj(wbits=31)
        data = stream.decompress(data, MAX_GZIP) if expands else zlib.compress(data, wbits=31)
    except (zlib.error, ValueError):
        return ""
    is_whole = not expands or (stream.eof and not stream.unused_data)
    return without_holes(data.decode(errors="surrogateescape")) if is_whole else ""


@program("gzip gunzip pigz bzip2 bunzip2 xz unxz zstd zcat gzcat bzcat xzcat zstdcat", COMPRESS, "prefixes")
def compress(call: Call) -> Effects:
    if call.has("-l", "-t"):
        return
    suffix, expands = call.value("-S") or SUFFIXES.get(call.name, ".xz"), call.has("-d") or "un" in call.name
    if call.has("-c") or "cat" in call.name or call.operands in ([], ["-"]):
        text = call.input(call.operands)
        is_gzip = call.name in ("gzip", "gunzip", "zcat", "gzcat") and call.wanted and is_known(text)
        yield Print((is_gzip and _gzipped(text, expands or "cat" in call.name)) or derived(call.name, text))
        return
    for word in call.operands:
        target = call.value("-o") or (word.removesuffix(suffix) if expands else word + suffix)
        if call.kind(word) == "file" and (call.has("-f") or not call.kind(target)):
            yield Copy(word, target) if call.has("-k") or call.name == "zstd" else Move(word, target)
