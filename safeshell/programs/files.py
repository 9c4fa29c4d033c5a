"""Programs that put a file in another place: they copy, move or link it."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import basename, parent
from safeshell.programs import program
from safeshell.world.effects import DONE, Copy, Exit, HardLink, Link, MakeDirectory, Move, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


PLACING = """-t|--target-directory= -T|--no-target-directory -f|--force -i|--interactive -b|--backup=? -S|--suffix=
    -v|--verbose """
REPLACING = PLACING + "-n|--no-clobber -u|--update=? "
CP = REPLACING + "-r|-R|--recursive -a|--archive -s|--symbolic-link -l|--link --parents --no-preserve= --sparse="
INSTALL = REPLACING + "-d|--directory -D -m|--mode= -o|--owner= -g|--group="
LN = PLACING + "-n|-h|--no-dereference -s|--symbolic -r|--relative"
MOVERS = ("mv", "gmv")


@program("cp gcp", CP, "system")
@program("mv gmv", REPLACING, "system")
@program("ditto", style="ordered")
def transfer(call: Call) -> Effects:
    succeeds = bool(call.operands)
    for source, target in placements(call):
        kind = call.kind(source, follow=call.name not in MOVERS)
        if not kind:
            succeeds = False  # The target is judged all the same: something that we don't see may make the source.
        if kind == "dir" and _refuses_tree(call, target):
            succeeds = False
        elif kind == "file" and _lacks_directory(call, target):
            succeeds = False
            yield Write(target)  # Likewise, something may make the directory first.
        elif not _is_spared(call, target):
            yield from _backup(call, target)
            yield from _put(call, source, target)
    yield DONE if succeeds else Exit(None)


@program("install ginstall", INSTALL, "system")
def install(call: Call) -> Effects:
    if call.has("-d"):
        yield from map(MakeDirectory, call.operands)
    else:
        yield from transfer(call)


@program("ln gln link", LN, "system")
def ln(call: Call) -> Effects:
    if len(call.operands) == 1 and not call.has("-t"):
        call.operands.append(".")
    for source, target in placements(call, into_links=not call.has("-n")):
        if call.kind(target, follow=False) and not call.has("-f", "-b"):
            yield Exit(False)
            return
        yield from _backup(call, target)
        if call.has("-s"):
            yield Link(call.path(source) if call.has("-r") else source, target)
        else:
            yield HardLink(source, target)
    yield DONE


def placements(call: Call, into_links: bool = True) -> list[tuple[str, str]]:
    """Each source, with the exact path that it goes to. With `into_links`, a link to a directory counts as one."""
    sources = call.operands
    target = call.value("-t")
    if not target:
        *sources, target = call.operands or [""]
        is_new_name = len(sources) == 1 and not _goes_inside(call, sources[0], target, into_links)
        if is_new_name or call.has("-T"):
            return [(source, target) for source in sources]
    if call.has("--parents"):
        return [(source, f"{target}/{source}") for source in sources]
    return [(source, f"{target}/{basename(source)}") for source in sources]


def _goes_inside(call: Call, source: str, target: str, into_links: bool) -> bool:
    if target.endswith("/"):  # If it is missing, a directory can still take it as its new name.
        return call.kind(source) != "dir" or bool(call.kind(target))
    return call.kind(target, follow=into_links) == "dir"


def _refuses_tree(call: Call, target: str) -> bool:
    """Whether a directory can't be put at `target`."""
    if call.kind(target) == "file":
        return True
    if call.name in MOVERS:  # It never replaces a directory that holds anything.
        return call.kind(target) == "dir" and bool(call.disk.entries(call.path(target)))
    if call.name == "ditto":
        return False
    has_nowhere_to_go = is_known(target) and not call.is_disturbed and _lacks_directory(call, target)
    return has_nowhere_to_go or not call.has("-r", "-a")


def _lacks_directory(call: Call, target: str) -> bool:
    """Whether the target's directory is missing, and won't be made."""
    return not call.disk.kind(parent(call.path(target))) and not call.has("-D", "--parents")


def _is_spared(call: Call, target: str) -> bool:
    """Whether something is at `target` that the program leaves alone."""
    asks_in_vain = call.last("-i", "-f") == "-i" and call.stdin is None
    never_replaces = call.last("-n", "-i", "-f") == "-n" or call.value("-u").startswith("none")
    return (asks_in_vain or never_replaces) and bool(call.kind(target, follow=False))


def _backup(call: Call, target: str) -> Effects:
    is_wanted = call.has("-b", "-S") and call.value("-b") not in ("none", "off")
    if is_wanted and call.kind(target, follow=False) not in ("", "dir"):
        yield Move(target, target + call.value("-S", "~"))


def _put(call: Call, source: str, target: str) -> Effects:
    if call.name in MOVERS:
        yield Move(source, target)
    elif call.name in ("cp", "gcp") and call.has("-s"):
        yield Link(source, target)
    elif call.name in ("cp", "gcp") and call.has("-l"):
        yield HardLink(source, target)
    else:
        yield Copy(source, target)
    if call.has("-m"):
        yield Permit(target, call.value("-m"))
