"""Programs that pack and unpack archives."""

from __future__ import annotations

from safeshell.base.holes import SECRET, UNREAD, derived, fill, labels, taints, unknown
from safeshell.base.options import number, split_at
from safeshell.base.paths import basename
from safeshell.host import FileError
from safeshell.programs import program
from safeshell.programs.globs import is_selected
from safeshell.world.effects import Code, Delete, MakeDirectory, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

TAR = """-c|--create -x|--extract|--get -r|--append -u|--update -t|--list --delete -f|--file= -C|--directory=
    -O|--to-stdout -k|--keep-old-files|--skip-old-files --remove-files --exclude= -X|--exclude-from= -T|--files-from=
    --recursive-unlink
    --strip-components= -I|--use-compress-program= --to-command= --checkpoint=? --checkpoint-action= --add-file=
    -b|-g|-H|-K|-N|-V|--blocking-factor|--listed-incremental|--format|--starting-file|--newer|--newer-mtime|--label=
    --transform|--xform|--owner|--group|--mode|--mtime|--sort|--warning|--exclude-tag|--exclude-ignore|--suffix="""


@program("tar gtar bsdtar", TAR, "prefixes")
def tar(call: Call) -> Effects:
    if call.args and not call.args[0].startswith("-"):
        call.args = _with_dashes(call)
        call.read(call.grammar, call.args)
    call.take_options_from("TAR_OPTIONS")
    archive = call.value("-f", "-")
    directory = call.value("-C", ".")
    actions = [word.removeprefix("exec=") for word in call.values("--checkpoint-action") if word.startswith("exec=")]
    for code in call.values("-I", "--to-command") + actions:
        yield Code(stdin=UNREAD).of("shell", code)
    if call.has("-c", "-r", "-u"):
        yield from _pack_tar(call, archive, directory)
    elif call.has("--delete"):
        yield Write(archive, None, "edit")
    elif call.has("-x") and call.has("-O"):
        yield Print(derived("tar", call.input([archive])))
    elif call.has("-x"):
        strip = number(call.value("--strip-components"), 0)
        yield from _unpack(
            call,
            archive,
            directory,
            call.operands,
            overwrites=not call.has("-k"),
            strip=strip,
            empties=call.has("--recursive-unlink"),
        )


def _with_dashes(call: Call) -> list[str]:
    """The usual spelling of `tar czf a.tgz`, where the letters come first and their values after."""
    words = []
    rest = iter(call.args[1:])
    for letter in call.args[0]:
        words.append("-" + letter)
        if call.grammar.takes_value("-" + letter):
            words.append(next(rest, ""))
    return [*words, *rest]


def _pack_tar(call: Call, archive: str, directory: str) -> Effects:
    words = call.operands + call.values("--add-file") + call.lines(*call.values("-T"))
    sources = [word if word.startswith("/") else f"{directory}/{word}" for word in words]
    excluded = call.values("--exclude") + call.lines(*call.values("-X"))
    text = packed(call, sources, excluded)
    if archive == "-":
        yield Print(text)
    else:
        yield Write(archive, text, "replace" if call.has("-c") else "append")
    if call.has("--remove-files"):
        for source in sources:
            yield Delete(source, recursive=True)


@program("zip", "-m|--move -r|--recurse-paths -d|--delete -x|--exclude= -P= -b= -i= -n= -t= -sf")
def zip_(call: Call) -> Effects:
    call.take_options_from("ZIPOPT")
    _, exclusion = split_at(call.args, lambda word: word in ("-x", "--exclude"))
    excluded = exclusion[1:]  # It takes a whole list of patterns.
    archive, *sources = [word for word in call.operands if word not in excluded] or ["-"]
    text = packed(call, sources, excluded)
    if archive == "-":
        yield Print(text)
    else:
        path = archive if "." in basename(archive) else archive + ".zip"
        yield Write(path, text, "edit" if call.has("-d") else "append")
    if call.has("-m"):
        for source in sources:
            yield Delete(source, recursive=call.has("-r"))


@program("unzip", "-d= -o -n -p|-c -l|-t|-Z|-v -P= -x=")
def unzip(call: Call) -> Effects:
    call.take_options_from("UNZIP", "UNZIPOPT")
    if not call.operands:
        return
    archive, *members = call.operands
    if call.has("-p"):
        yield Print(derived("unzip", call.input([archive])))
    elif not call.has("-l"):
        yield from _unpack(call, archive, call.value("-d", "."), members, overwrites=call.has("-o"))


def packed(call: Call, words: Sequence[str], excluded: Sequence[str] = ()) -> str:
    """What stands for an archive of these files: the taints in them."""
    held = "".join([call.taints(word) for word in words])
    if secrets := [name for name in labels(held, SECRET) if not is_selected(name, excluded)]:
        return "".join([unknown(name, SECRET) for name in secrets])
    return fill(held, "", SECRET) or unknown("an archive")


def _unpack(
    call: Call,
    archive: str,
    directory: str,
    members: list[str],
    overwrites: bool,
    strip: int = 0,
    empties: bool = False,
) -> Effects:
    """New files appear in `directory`. Those that are there are replaced, if we can see the archive's names.

    With `empties`, a folder that has a member's name first loses all that it holds.
    """
    yield MakeDirectory(directory, taints(call.taints(archive)) or UNREAD)
    if not overwrites or not call.disk.entries(call.path(directory)):
        return
    origin = "" if archive == "-" else call.disk.entry(call.path(archive)).origin
    if not origin:
        if empties:  # Any folder may be among the members, and `.` usually is.
            yield from _emptied(call, directory)
        return
    from safeshell.host.archives import member_names  # lazy

    try:
        names = member_names(call.disk.host, origin)
    except FileError as error:  # A file that is in the way is removed first, and any may be.
        yield Delete(f"{directory}/{unknown(f'a file of {basename(archive)}, which {error.why}')}", recursive=empties)
        return
    for name in names:
        stripped = "/".join(name.split("/")[strip:])
        target = f"{directory}/{stripped}"
        if members and not is_selected(name, members):
            continue
        if call.kind(target) == "file":
            yield Write(target)
        elif empties and stripped and call.kind(target, follow=False) == "dir":
            yield from _emptied(call, target)


def _emptied(call: Call, folder: str) -> Effects:
    for name in call.disk.entries(call.path(folder)):
        yield Delete(f"{folder}/{name}", recursive=True)
