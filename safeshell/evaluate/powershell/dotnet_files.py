""".NET's classes for files and paths.

A relative path starts from the process's directory, which Set-Location doesn't move.
"""

from __future__ import annotations

from safeshell.base.holes import actual, is_known
from safeshell.base.paths import child, parent
from safeshell.base.wording import made_from, part
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.members import extension_of
from safeshell.evaluate.powershell.methods import unmodelled
from safeshell.evaluate.powershell.native import split_lines
from safeshell.evaluate.powershell.paths import absolute, affect, existence, inner_spelling, kind_of, settled, text_in
from safeshell.evaluate.powershell.session import StatementError
from safeshell.evaluate.powershell.values import (
    Item,
    Record,
    Unordered,
    as_value,
    is_opaque,
    like,
    text_of,
    truth,
    vague,
)
from safeshell.world.effects import Copy, Delete, MakeDirectory, Move, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values

LISTERS = ("getfiles", "getdirectories", "getfilesystementries", "getfilesysteminfos")
OPENING_MODES = ("create", "truncate")  # of FileMode, those that empty a file


def path_of(ps: Session, value: Value) -> str:
    word = inner_spelling(ps, settled(text_of(value)), ps.start_directory)
    if not word:
        raise StatementError
    return absolute(word, ps.start_directory)


def move_to(ps: Session, value: Value) -> None:
    ps.start_directory = path_of(ps, value)


def on_file(ps: Session, item: Item, name: str, arguments: Values, as_text: bool = False) -> Value:
    """The methods of File and Directory, which give paths `as_text`, and those of FileInfo and DirectoryInfo."""
    path = item.path
    if ps.is_trying and not existence(ps, path):
        ps.may_throw()
    first = arguments[0] if arguments else None
    if name.startswith("delete"):
        is_recursive = item.is_folder and truth(first) is not False
        if "sendtorecyclebin" not in text_of(arguments).lower():
            affect(ps, Delete(path, recursive=is_recursive or name == "deletedirectory"))
    elif name in ("move", "moveto", "copy", "copyto", "replace") and arguments:
        _carry(ps, item, name, arguments)
    elif name.startswith(("writeall", "appendall")):
        text = ps.shown(ps.enumerated(first)) if "lines" in name else actual(text_of(first))
        text = vague("some bytes", text) if "bytes" in name and text else text
        affect(ps, Write(path, text, "append" if name.startswith("append") else "replace"))
    elif name == "createdirectory" or (name == "create" and item.is_folder):
        affect(ps, MakeDirectory(path))
        return ps.item(path, True)
    elif name in ("create", "createtext", "openwrite", "appendtext", "open"):
        mode = text_of(first).lower()
        if name == "open" and mode not in OPENING_MODES and is_known(mode):
            return unmodelled(ps, ".open", (vague("a file's content", text_in(ps, path)),))
        affect(ps, Write(path, "", "append" if name == "appendtext" else "replace"))
        return Record("writer", path)
    elif name.startswith(("read", "openread", "opentext")):
        text = text_in(ps, path, is_wanted=True)
        return split_lines(text) if "lines" in name else text
    elif name == "exists":
        return as_value(existence(ps, path, "dir" if item.is_folder else "file"))
    elif name.replace("enumerate", "get") in LISTERS:
        items = _listing(ps, path, name, arguments)
        return like(items, map(text_of, items)) if as_text else items
    elif name == "getparent":
        return ps.item(made_from(path, parent(path)), True)
    elif name == "setcurrentdirectory":
        move_to(ps, path)
    else:
        return unmodelled(ps, f".{name}", arguments)
    return None


def _carry(ps: Session, item: Item, name: str, arguments: Values) -> None:
    """Without leave to overwrite, a file that is in the way is an error."""
    destination = path_of(ps, arguments[0])
    overwrites = name == "replace" or (len(arguments) > 1 and truth(arguments[1]) is not False)
    if not overwrites and existence(ps, destination):
        raise StatementError
    if name == "replace" and len(arguments) > 1 and text_of(arguments[1]):
        affect(ps, Copy(destination, path_of(ps, arguments[1])))
    if kind_of(ps, parent(destination)) or not is_known(destination) or ps.disturbed:
        affect(ps, Copy(item.path, destination) if name.startswith("copy") else Move(item.path, destination))


def _listing(ps: Session, path: str, name: str, arguments: Values) -> Values:
    from safeshell.evaluate.powershell.walking import by_filter, walk  # lazy

    pattern = text_of(arguments[0]) if arguments else "*"
    is_deep = len(arguments) > 1 and text_of(arguments[1]).lower() not in ("topdirectoryonly", "0")
    fits = by_filter(ps, pattern)
    items = walk(ps, path, fits, depth=None if is_deep else 0, with_hidden=True)
    wants_folders = "directories" in name
    return Unordered(
        [one for one in items if "system" in name or not isinstance(one, Item) or one.is_folder == wants_folders]
    )


def on_path(ps: Session, name: str, texts: list[str]) -> str:
    path = texts[0] if texts else ""
    own_name = part(path, path.rfind("/") + 1)
    match name:
        case "combine" | "join":
            for text in texts[1:]:  # For Combine, an absolute part replaces all before it.
                is_fresh = not actual(path) or (name == "combine" and (text.startswith("/") or text[1:2] == ":"))
                path = text if is_fresh else path + ("" if path.endswith("/") or not text else "/") + text
            return path
        case "getfullpath":
            return absolute(inner_spelling(ps, path, texts[1]), texts[1]) if len(texts) > 1 else path_of(ps, path)
        case "gettemppath":
            return variables.temp_folder(ps).rstrip("/") + "/"
        case "gettempfilename":
            return child(variables.temp_folder(ps), variables.RANDOM_NAME)
        case "getrandomfilename":
            return variables.RANDOM_NAME
        case "getfilename" if not is_opaque(own_name):
            return own_name
        case "getfilenamewithoutextension" if is_known(own_name):
            return part(own_name, 0, len(own_name) - len(extension_of(own_name)))
        case "getextension" if is_known(own_name):
            return extension_of(own_name)
        case "changeextension" if is_known(own_name) and len(texts) > 1:
            return part(path, 0, len(path) - len(extension_of(path))) + "." + texts[1].removeprefix(".")
        case "getdirectoryname" if is_known(own_name):
            return made_from(path, parent(path)) if "/" in path else ""
    return vague(f"what {name} gives", path)
