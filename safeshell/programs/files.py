"""Programs that delete, make, move and change files."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known
from safeshell.base.paths import basename, parent
from safeshell.known.artefacts import BUILD_OUTPUTS, CACHES
from safeshell.programs import program
from safeshell.world.effects import DONE, Copy, Delete, Exit, Link, MakeDirectory, Move, Permit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects, WriteMode

PLACING = """-t|--target-directory= -T|--no-target-directory -f|--force -i|--interactive -b|--backup=? -S|--suffix=
    -v|--verbose """
REPLACING = PLACING + "-n|--no-clobber -u|--update=? "
CP = REPLACING + "-r|-R|--recursive -a|--archive -s|--symbolic-link -l|--link --parents --no-preserve= --sparse="
RM = "-r|-R|--recursive -f|--force -d|--dir -i -I --interactive=? -v|--verbose --no-preserve-root"
REGENERABLE = CACHES | BUILD_OUTPUTS
MANY = 1_000


def condensed(words: list[str]) -> tuple[list[str], list[str]]:
    """Very many paths, as the regenerable folders that hold some of them, and the rest."""
    if len(words) <= MANY:
        return [], words
    folders: dict[str, None] = {}
    rest = []
    for word in words:
        parts = word.split("/")
        depth = next((depth for depth, part in enumerate(parts[:-1], 1) if part in REGENERABLE), 0)
        if depth and ".." not in parts:
            folders["/".join(parts[:depth])] = None
        else:
            rest.append(word)
    return list(folders), rest


@program("rm grm", RM, "system")
def rm(call: Call) -> Effects:
    folders, words = condensed(call.operands)
    all_exist = len(call.operands) <= MANY and all(call.kind(word, follow=False) for word in words)
    yield from (Delete(folder, recursive=True) for folder in folders)
    yield from (Delete(word, recursive=call.has("-r"), force=call.has("-f")) for word in words)
    yield DONE if all_exist or call.has("-f") else Exit(None)


@program("unlink", "", "system")
def unlink(call: Call) -> Effects:
    yield from map(Delete, call.operands)


@program("shred gshred srm", "-u|--remove=? -n|--iterations= -s|--size= --random-source= -r|-R -f -z -v", "system")
def shred(call: Call) -> Effects:
    for word in call.operands:
        if call.kind(word) == "other" or word.startswith("/dev/"):
            yield Write(word)
        else:
            yield Delete(call.path(word), recursive=call.has("-r"), shred=True)


@program("rimraf del del-cli", "-g|--glob --dry-run|-d")
def rimraf(call: Call) -> Effects:
    for word in [] if call.has("--dry-run") else call.operands:
        for match in call.disk.glob(word, call.cwd) or [word]:
            yield Delete(match, recursive=True, force=True)


@program("mkdir", "-p|--parents -m|--mode=", "system")
def mkdir(call: Call) -> Effects:
    possible = call.has("-p") or not any(map(call.kind, call.operands))
    yield from map(MakeDirectory, call.operands)
    yield DONE if possible else Exit(None)


@program("touch mkfifo", "-c|--no-create -d|--date= -r|--reference= -t= --time= -m", "system")
def touch(call: Call) -> Effects:
    for word in call.operands:
        if not call.kind(word) and not call.has("-c"):
            yield Write(word, "", "append")
    yield DONE


@program("mktemp", "-d|--directory -u|--dry-run -p= --tmpdir=? -t --suffix= -q", "prefixes")
def mktemp(call: Call) -> Effects:
    template = call.operand(0, "tmp.XXXXXXXXXX")
    temp = call.value("-p") or call.value("--tmpdir") or call.environment().get("TMPDIR") or "/tmp"
    placed = not call.operands or call.has("-p", "--tmpdir", "-t")
    word = f"{temp.rstrip('/')}/{template}" if placed else template
    path = call.path(word)
    if is_known(path) and not call.disk.place and not call.disk.kind(parent(path)):
        yield Exit(False)
        return
    word += f".{call.disk.journal.count}{call.value('--suffix')}"
    if not call.has("-u"):
        yield MakeDirectory(word) if call.has("-d") else Write(word, "")
    yield Print(word + "\n")
    yield Exit()


def placements(call: Call, into_links: bool = True) -> list[tuple[str, str]]:
    """Each source of cp, mv, ln or install, with the exact path that it goes to."""
    sources, target = call.operands, call.value("-t")
    if not target:
        *sources, target = call.operands or [""]
        if call.has("-T") or (len(sources) == 1 and not _goes_inside(call, sources[0], target, into_links)):
            return [(source, target) for source in sources]
    return [(source, f"{target}/{source if call.has('--parents') else basename(source)}") for source in sources]


def _goes_inside(call: Call, source: str, target: str, into_links: bool) -> bool:
    if target.endswith("/"):  # A directory can still take it as its new name.
        return call.kind(source) != "dir" or bool(call.kind(target))
    return call.kind(target, into_links) == "dir"


def _is_spared(call: Call, target: str) -> bool:
    """Whether something is at `target` that the program leaves alone."""
    unanswered = call.last("-i", "-f") == "-i" and call.stdin is None
    declines = unanswered or call.last("-n", "-i", "-f") == "-n" or call.value("-u").startswith("none")
    return declines and bool(call.kind(target, follow=False))


def _backup(call: Call, target: str) -> Effects:
    is_wanted = call.has("-b", "-S") and call.value("-b") not in ("none", "off")
    if is_wanted and call.kind(target, follow=False) not in ("", "dir"):
        yield Move(target, target + call.value("-S", "~"))


def _refuses_tree(call: Call, target: str) -> bool:
    """Whether a directory can't be put at `target`."""
    if call.kind(target) == "file":
        return True
    if call.name.endswith("mv"):  # It never replaces a directory that holds anything.
        return call.kind(target) == "dir" and bool(call.disk.entries(call.path(target)))
    return not call.has("-r", "-a") and call.name != "ditto"


@program("cp gcp", CP, "system")
@program("mv gmv", REPLACING, "system")
@program("install ginstall", REPLACING + "-d|--directory -D -m|--mode= -o|--owner= -g|--group=", "system")
@program("ditto", "", "ordered")
def transfer(call: Call) -> Effects:
    if call.has("-d") and "install" in call.name:
        yield from map(MakeDirectory, call.operands)
        return
    moves, ok = call.name.endswith("mv"), bool(call.operands)
    for source, target in placements(call):
        kind = call.kind(source, follow=not moves)
        ok = ok and bool(kind)
        if kind == "dir" and _refuses_tree(call, target):
            ok = False
        elif kind == "file" and not call.disk.kind(parent(call.path(target))) and not call.has("-D", "--parents"):
            ok = False
            yield Write(target)  # It fails, unless something that we don't see makes the directory first.
        elif not _is_spared(call, target):
            yield from _backup(call, target)
            if call.has("-s") and "cp" in call.name:
                yield Link(source, target)
            else:
                yield Move(source, target) if moves else Copy(source, target)
            if call.has("-m"):
                yield Permit(target, call.value("-m"))
    yield DONE if ok else Exit(None)


@program("ln gln link", PLACING + "-n|-h|--no-dereference -s|--symbolic -r|--relative", "system")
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
            yield Copy(source, target)
    yield DONE


@program("tee", "-a|--append -i -p", "system")
@program("sponge", "-a")
def tee(call: Call) -> Effects:
    text = call.stdin or ""
    mode: WriteMode = "edit" if call.name == "sponge" else "replace"
    for word in call.operands:
        if word in ("/dev/stderr", "/dev/tty"):
            yield Print(text, stream=2)
        else:
            yield Write(word, text, "append" if call.has("-a") else mode)
    if call.name == "tee" or not call.operands:
        yield Print(text)
    yield DONE


@program("dd gdd dcfldd dc3dd")
def dd(call: Call) -> Effects:
    operands = dict(word.partition("=")[::2] for word in call.operands)
    source, target = operands.get("if", "-"), operands.get("of", "/dev/stdout")
    is_read = call.wanted or source == "-" or "of" not in operands
    text = call.input([source]) if is_read else call.taints(source) or None
    if text and operands.keys() & {"skip", "count", "conv"}:
        text = derived("dd", text)
    if target == "/dev/stdout":
        yield Print(text or "")
    else:
        appends = "append" in operands.get("oflag", "") and "notrunc" in operands.get("conv", "")
        yield Write(target, "" if source in ("/dev/null", "/dev/zero") else text, "append" if appends else "replace")


@program("truncate gtruncate", "-s|--size= -r|--reference= -c|--no-create", "system")
def truncate(call: Call) -> Effects:
    for word in call.operands:
        yield Write(word, "", "append" if call.value("-s")[:1] in ("+", ">", "%") else "replace")
    yield DONE


@program("chmod gchmod", "-R|--recursive --reference= -v|--verbose -f|--silent|--quiet -c|--changes -h", "prefixes")
def chmod(call: Call) -> Effects:
    removed = "".join([option[1:] for option in call.unlisted if option[1:] in "rwxXst"])  # `-w` is a mode.
    mode, *words = ["-" + removed, *call.operands] if removed or call.has("--reference") else call.operands or [""]
    yield from (Permit(word, mode, recursive=call.has("-R")) for word in words)
    yield DONE


@program("chown chgrp gchown", "-R|--recursive --reference= --from=", "system")
def chown(call: Call) -> Effects:
    for word in call.operands if call.has("--reference") else call.operands[1:]:
        yield Permit(word, recursive=call.has("-R"))


@program("patch", "-i|--input= -o|--output= -p|--strip= -d|--directory= -r= -z= -B= -F= -D= -V= --dry-run", "system")
def patch(call: Call) -> Effects:
    if call.has("--dry-run"):
        return
    if call.has("-d"):
        call.cwd = call.path(call.value("-d"))
    if call.has("-o"):
        yield Write(call.value("-o"))
    elif call.operands:
        yield Write(call.operands[0], None, "edit")


@program("dos2unix unix2dos", "-c=")
def in_place(call: Call) -> Effects:
    yield from (Write(word, None, "edit") for word in call.operands if word[:1] != "+")


@program("ed ex vi vim nvim", "-c|--cmd= -s -S= -u= -p= -R")
def editor(call: Call) -> Effects:
    """An editor that is given its commands. Without any it waits for a person, who can see what they do."""
    commands = [*call.values("-c"), *[word for word in call.operands if word[:1] == "+"], call.stdin or ""]
    lines = [line.lstrip("+:% ") for text in commands for line in text.replace("|", "\n").splitlines()]
    if any(line[:1] in ("w", "x") or not is_known(line) for line in lines):
        yield from in_place(call)
