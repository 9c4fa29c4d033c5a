"""Tools that read, write, edit, move, delete or upload files."""

from __future__ import annotations

from safeshell.base.paths import lineage, with_home
from safeshell.evaluate.other_tools.places import place_of
from safeshell.known import tool_words as known
from safeshell.world.edits import after_edit
from safeshell.world.effects import Delete, Run, Send, Write
from safeshell.world.trace import Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OLD_KEYS = ("oldtext", "oldstring", "oldstr")
NEW_KEYS = ("newtext", "newstring", "newstr")
EDITOR_COMMANDS = {"view": "read", "create": "write"}  # of a tool that does it all, such as `str_replace_editor`


def effects(use: Use, call: Call) -> Effects:
    verb = EDITOR_COMMANDS.get(use.text("command"), use.verb)
    words = [word for word in use.texts(*known.PATH_KEYS, *known.SOURCE_KEYS) if word and "\0" not in word]
    paths = [local_path(word, call) for word in words]
    if verb == "upload":
        yield Send("".join(map(call.taints, paths)), "a service")
    elif place := place_of(use):
        if verb in known.DELETING:
            yield Run(["rm", "-r", "--", *words], place=place)
    else:
        for path in [path for path in paths if is_here(path, call)]:
            yield from _on_file(use, verb, path, call)


def local_path(word: str, call: Call) -> str:
    return with_home(word.removeprefix("file://"), call.disk.host.home)


def is_here(path: str, call: Call) -> bool:
    """A path such as /Photos/a.jpg, whose very first folder is missing, is one of a service's."""
    top = lineage(call.path(path, follow=False))[-2:]
    return all(map(call.disk.kind, top))


def _on_file(use: Use, verb: str, path: str, call: Call) -> Effects:
    if verb in known.READING:
        yield Run(["cat", "--", path])
    elif verb in known.DELETING and not use.says("line", "lines", "symbol", "content", "block"):
        is_folder = call.disk.kind(call.path(path, follow=False)) == "dir"
        yield Delete(path, recursive=is_folder and use.arguments.get("recursive") is not False)
    elif verb in ("move", "rename", "copy"):
        if destination := with_home(use.text(*known.DESTINATION_KEYS), call.disk.host.home):
            yield Run([*(["cp", "-R"] if verb == "copy" else ["mv"]), "--", path, destination])
    elif verb in known.WRITING:
        if not use.says("directory", "directories", "dir", "folder"):
            appends = verb == "append" or use.text("mode") == "append" or use.is_set("append")
            yield Write(path, next(iter(use.texts(*known.CONTENT_KEYS)), None), "append" if appends else "replace")
    elif use.has(*OLD_KEYS, "edits"):
        yield Edit(path, after_edit(call.disk, path, call.cwd, lambda text: _edited(text, use)))
    else:
        yield Write(path, None, "edit")


def _edited(text: str, use: Use) -> str | None:
    for edit in use.parts("edits") or [use]:
        old = edit.text(*OLD_KEYS)
        if not old or old not in text:  # A tool may then try a looser match.
            return None
        is_every = edit.is_set("replaceall") or edit.text("expectedreplacements") not in ("", "1")
        text = text.replace(old, edit.text(*NEW_KEYS), -1 if is_every else 1)
    return text
