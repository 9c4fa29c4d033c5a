"""chezmoi and yadm, which keep the files of the home in a repository."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child, within
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, prints_secret
from safeshell.world.effects import Code, Delete, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CHEZMOI = """-S|--source= -D|--destination= -c|--config|-x|--exclude|-i|--include|-o|--output= -n|--dry-run|-h
    -a|--apply|--one-shot --interactive|--less-interactive"""
# What the start of a name in the source says about its target, in the order that they may come.
ATTRIBUTES = "remove external exact create modify run symlink encrypted private readonly empty executable".split()
# With one of these, the target isn't simply a copy of its source.
COMPUTED = frozenset(("modify", "symlink", "encrypted", "template"))
YADM_OWN = "alt bootstrap clone config decrypt encrypt enter gitconfig init introspect list perms upgrade version"

prints_secret("chezmoi decrypt|secret")


@program("chezmoi", CHEZMOI)
def chezmoi(call: Call) -> Effects:
    verb, *words = call.operands or [""]
    home = call.disk.host.home
    data = call.environment().get("XDG_DATA_HOME") or home + "/.local/share"
    source = call.path(call.value("--source", data + "/chezmoi"))
    applies_too = (verb == "update" and call.value("--apply") != "false") or (verb == "init" and call.has("--apply"))
    if call.has("--dry-run", "--interactive"):
        return
    if verb == "git":
        yield Run(["git", *words], cwd=source).as_last()
    elif verb == "purge":
        yield Delete(source, recursive=True)
    elif verb == "destroy":
        for word in words:
            yield Delete(word, recursive=True)
    elif verb == "apply" or applies_too:
        if call.kind(source) != "dir":
            raise UnanswerableError("chezmoi would replace files in the home, and its source isn't here to say which")
        top = call.path(f"{source}/{(call.text(source + '/.chezmoiroot') or '').strip()}")
        chosen = [call.path(word) for word in words] if verb == "apply" else []
        yield from _apply(call, top, call.path(call.value("--destination", home)), chosen)
    else:
        yield from by_table(call)


def _read_name(name: str) -> tuple[str, set[str]]:
    """The target's name, and the attributes that the source's name gives it."""
    attributes = {"template"} if name.endswith(".tmpl") else set()
    for attribute in ATTRIBUTES:
        if name.startswith(attribute + "_"):
            attributes.add(attribute)
            name = name.removeprefix(attribute + "_")
    if "encrypted" in attributes:
        name = name.removesuffix(".age").removesuffix(".asc")
    name = name.removesuffix(".tmpl").removesuffix(".literal")
    return ("." + name.removeprefix("dot_") if name.startswith("dot_") else name.removeprefix("literal_")), attributes


def _apply(call: Call, source: str, destination: str, chosen: list[str]) -> Effects:
    """What changes in the destination. An update is judged by what was last pulled."""
    pending = [(source, destination)]
    for folder, target_folder in pending:
        for name, kind in call.disk.entries(folder).items():
            if call.disk.is_unlisted(folder, name):
                raise UnanswerableError(f"{folder} can't be listed")
            if name.startswith("."):
                continue
            path = child(folder, name)
            target_name, attributes = _read_name(name)
            target = child(target_folder, target_name)
            if kind == "dir":
                pending.append((path, target))
            if not chosen or any(within(target, place) for place in chosen):
                apply_to = _in_folder if kind == "dir" else _in_file
                yield from apply_to(call, path, target, attributes)


def _in_folder(call: Call, source: str, target: str, attributes: set[str]) -> Effects:
    if "exact" in attributes:
        managed = {target_name for target_name, _ in map(_read_name, call.disk.entries(source))}
        for name in sorted(call.disk.entries(target).keys() - managed):
            yield Delete(child(target, name), recursive=True)


def _in_file(call: Call, source: str, target: str, attributes: set[str]) -> Effects:
    if "run" in attributes:
        if source.endswith(".sh"):
            yield Code(cwd=call.disk.host.home).of("shell", path=source)
    elif "create" in attributes or not call.kind(target):
        return
    elif "remove" in attributes:
        yield Delete(target)
    elif not COMPUTED.isdisjoint(attributes) or call.data(source) != call.data(target):
        yield Write(target)


@program("yadm", style="raw")
def yadm(call: Call) -> Effects:
    """All but its own verbs go to git, with the home as the work tree."""
    home = call.disk.host.home
    if call.args and call.args[0] not in YADM_OWN.split():
        yield Run(["git", f"--git-dir={home}/.local/share/yadm/repo.git", f"--work-tree={home}", *call.args]).as_last()
