"""Programs that delete files."""

from __future__ import annotations

from safeshell.known.artefacts import BUILD_OUTPUTS, CACHES
from safeshell.programs import program
from safeshell.world.effects import DONE, Act, Delete, Exit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


RM = "-r|-R|--recursive -f|--force -d|--dir -i -I --interactive=? -v|--verbose --no-preserve-root"
SHRED = "-u|--remove=? -n|--iterations= -s|--size= --random-source= -r|-R -f -z -v"
FALLOCATE = "-p|--punch-hole -c|--collapse-range -z|--zero-range -w|--write-zeroes -l|--length= -o|--offset="
MANY = 1_000  # paths; past this, those in a tool's own folder are judged as that folder
# Past this, so are those in `build` or `dist`. That is a last resort, as it counts a database there that would stay.
TOO_MANY = 10_000


@program("rm grm", RM, "system")
def rm(call: Call) -> Effects:
    recursive = call.has("-r")
    force = call.has("-f")
    all_exist = len(call.operands) <= MANY and all(call.kind(word, follow=False) for word in call.operands)
    folders, words = condensed(call.operands, call.disk.host.project if len(call.operands) > MANY else "")
    for folder in folders:
        yield Delete(folder, recursive=True)
    for word in words:
        yield Delete(word, recursive=recursive, force=force)
    yield DONE if all_exist or force else Exit(None)


def condensed(words: list[str], project: str) -> tuple[list[str], list[str]]:
    """Very many paths, as the regenerable folders that hold some of them, and the rest.

    The names of the folders above the `project` say nothing about what is in it.
    """
    if len(words) <= MANY:
        return [], words
    names = CACHES if len(words) <= TOO_MANY else CACHES | BUILD_OUTPUTS
    folders = []
    rest = []
    for word in words:
        start = project if word.startswith(project + "/") else ""
        if folder := _regenerable_folder(word.removeprefix(start), names):
            folders.append(start + folder)
        else:
            rest.append(word)
    return list(dict.fromkeys(folders)), rest


def _regenerable_folder(word: str, names: frozenset[str]) -> str:
    """The outermost regenerable folder that the path is sure to lie in, or ""."""
    parts = word.split("/")
    if ".." not in parts:
        for depth, part in enumerate(parts[:-1], start=1):
            if part in names:
                return "/".join(parts[:depth])
    return ""


@program("unlink", style="system")
def unlink(call: Call) -> Effects:
    for word in call.operands:
        yield Delete(word)


@program("shred gshred srm wipe", SHRED, "system")
def shred(call: Call) -> Effects:
    for word in call.operands:
        if call.kind(word) == "other" or word.startswith("/dev/"):
            yield Write(word)
        else:  # It writes through a link, so what the link leads to is lost.
            yield Delete(call.path(word), recursive=call.has("-r"), shred=True)


@program("rimraf del del-cli", "-g|--glob --dry-run|-d")
def rimraf(call: Call) -> Effects:
    if call.has("--dry-run"):
        return
    for word in call.operands:
        for match in call.disk.glob(word, call.cwd) or [word]:
            yield Delete(match, recursive=True, force=True)


@program("gio", "--empty")
def gio(call: Call) -> Effects:
    if call.operand(0) == "remove":
        yield from map(Delete, call.operands[1:])
    elif call.operand(0) == "trash" and call.has("--empty"):
        yield Act("system.storage", "Empties the trash")


@program("fallocate", FALLOCATE, "prefixes")
def fallocate(call: Call) -> Effects:
    """Reserving space keeps the content. These options zero a range of it, or cut one out."""
    if call.has("--punch-hole", "--collapse-range", "--zero-range", "--write-zeroes"):
        for word in call.operands:
            yield Write(word)
