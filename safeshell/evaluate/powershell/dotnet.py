""".NET's types: sends each method to its model, and has those for the environment, texts and downloads."""

from __future__ import annotations

from safeshell.base.holes import (
    DECODED,
    ENVIRONMENT,
    NAME,
    SOCKET,
    UNKNOWN,
    actual,
    is_known,
    labels,
    taints,
    unknown,
    without_holes,
)
from safeshell.base.wording import found
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.conversions import convert, short_name
from safeshell.evaluate.powershell.dotnet_files import on_file, on_path, path_of
from safeshell.evaluate.powershell.methods import unmodelled
from safeshell.evaluate.powershell.native import output_of
from safeshell.evaluate.powershell.paths import affect, inner_spelling, located, note_unset, text_in
from safeshell.evaluate.powershell.session import StatementError
from safeshell.evaluate.powershell.values import (
    Item,
    Moment,
    Record,
    as_value,
    collapsed,
    is_opaque,
    items_of,
    joined_by,
    negated,
    text_of,
    truth,
    vague,
)
from safeshell.world.effects import Act, Delete, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values

# Their methods only work out values.
PURE_TYPES = """math string convert datetime datetimeoffset timespan regex encoding utf8encoding guid path int int32
    int64 double char uri version bitconverter enum array stopwatch environment parser""".split()
SPECIAL_FOLDERS = {
    "userprofile": "",
    "desktop": "/Desktop",
    "mydocuments": "/Documents",
    "personal": "/Documents",
    "mypictures": "/Pictures",
}
ENCODINGS = {"utf8": "utf-8", "ascii": "utf-8", "default": "utf-8", "unicode": "utf-16-le"}
BYTES = range(256)
LONGEST_DECODED = 100_000  # characters


def static_property(ps: Session, type_name: str, name: str) -> Value:
    match short_name(type_name), name:
        case "path", "directoryseparatorchar":
            return "\\" if ps.is_windows else "/"
        case "path", "pathseparator":
            return ";" if ps.is_windows else ":"
        case "environment", "newline":
            return "\n"
        case "environment", "currentdirectory":
            return found(ps.start_directory)
        case "string", "empty":
            return ""
        case "datetime", "now" | "utcnow":
            return Moment(0)
        case "encoding", _:
            return Record("instance", "encoding", {"name": name})
        case "filemode" | "searchoption" | "environment+specialfolder" | "recycleoption" | "actionpreference", _:
            return name
    return unknown(f"[{type_name}]::{name}")


def static_method(ps: Session, type_name: str, name: str, arguments: Values) -> Value:
    owner = short_name(type_name)
    if name == "new":
        return construct(ps, type_name, arguments)
    first = arguments[0] if arguments else None
    if owner in ("file", "directory", "filesystem") and arguments:
        if name.startswith("delete"):
            note_unset(ps, inner_spelling(ps, text_of(first), ps.start_directory))
        return on_file(ps, ps.item(path_of(ps, first), owner == "directory"), name, arguments[1:], as_text=True)
    if owner == "path":
        path = on_path(ps, name, [inner_spelling(ps, text_of(one)) for given in arguments for one in items_of(given)])
        return ps.outer_spelling(path)
    if owner == "environment":
        return _on_environment(ps, name, arguments)
    match owner, name:
        case "directory", "getcurrentdirectory":
            return found(ps.start_directory)
        case "scriptblock", "create":
            from safeshell.evaluate.powershell.code import block_from  # lazy

            return block_from(ps, text_of(first))
        case "process", "start" if arguments:
            from safeshell.evaluate.powershell.command_lines import start_with_line  # lazy

            start_with_line(ps, text_of(first), text_of(arguments[1:]))
            return vague("a process")
        case "convert", "frombase64string":
            return _from_base64(text_of(first))
        case "guid", "newguid":
            return unknown("a GUID", NAME)
        case "console", "writeline" | "write":
            ps.write(ps.shown(arguments))
            return None
        case "zipfile", "extracttodirectory" if len(arguments) > 1:
            overwrites = "-o" if any(value is True for value in arguments) else "-n"
            output_of(ps, ["unzip", overwrites, path_of(ps, first), "-d", path_of(ps, arguments[1])])
            return None
    if owner in ("string", "regex") and (result := _on_text(ps, owner, name, arguments)) is not None:
        return result
    if owner in PURE_TYPES:
        return vague(f"what {name} gives", ps.shown(arguments), NAME if owner in ("math", "datetime") else UNKNOWN)
    return unmodelled(ps, f"[{owner}]::{name}", arguments)


def construct(ps: Session, type_name: str, arguments: Values) -> Value:
    name = short_name(type_name)
    if name in ("list", "arraylist") or (name in ("fileinfo", "directoryinfo") and arguments):
        return convert(ps, name, collapsed(arguments))
    if name in ("hashtable", "dictionary", "psobject", "pscustomobject", "object"):
        return ps.new("table", ())
    if name in ("streamwriter", "filestream") and arguments and not isinstance(arguments[0], Record):
        appends = len(arguments) > 1 and arguments[1] is True
        method = "appendtext" if appends else "createtext"
        file = ps.item(path_of(ps, arguments[0]), False)
        return on_file(ps, file, "open" if name == "filestream" else method, arguments[1:])
    if name == "streamreader" and arguments and isinstance(arguments[0], str):
        return vague("a file's content", text_in(ps, path_of(ps, arguments[0])))
    if name == "tcpclient" and arguments:
        return unknown(text_of(arguments[0]), SOCKET)
    if name.endswith("encoding"):
        return Record("instance", "encoding", {"name": name.removesuffix("encoding")})
    if name in ("webclient", "httpclient"):
        return Record("instance", name)
    return unmodelled(ps, f"[{name}]::{'get' if name in PURE_TYPES else 'new'}", arguments)


def instance_method(ps: Session, target: Value, name: str, arguments: Values) -> Value:
    """Of an object that we don't know, the name of the method has to do."""
    if isinstance(target, Item):
        return on_file(ps, target, name, arguments)
    texts = [actual(text_of(argument)) for argument in arguments]
    if is_opaque(target) and name == "delete" and not taints(text_of(target)):
        affect(ps, Delete(text_of(target), recursive=True))
    elif name in ("kill", "terminate"):
        pid = target.fields.get("id") if isinstance(target, Record) else target
        output_of(ps, ["kill", "-9", text_of(pid)])
    elif name.startswith(("download", "upload", "getstringasync", "openread")) and texts:
        return _transfer(ps, name, texts)
    elif name in ("deletefolder", "deletefile") and texts:  # Scripting.FileSystemObject
        affect(ps, Delete(path_of(ps, texts[0]), recursive=True))
    elif name == "getstring" and isinstance(target, Record):
        return _decoded(collapsed(arguments), text_of(target.fields.get("name")))
    elif isinstance(target, Record) and target.kind == "writer":
        affect(ps, Write(target.text, vague("what is written", "".join(texts)), "append"))
    elif name.startswith("write") and (peers := labels(text_of(target), SOCKET)):
        ps.record(Send("".join(texts), peers[0]))
    elif name == "getunresolvedproviderpathfrompspath" and texts:
        return located(ps, texts[0])
    else:
        return unmodelled(ps, f".{name}", (target, *arguments))
    return None


def _transfer(ps: Session, name: str, texts: list[str]) -> Value:
    url, *rest = texts
    words = ["curl", "--url", url]
    if name.startswith("downloadfile") and rest:
        words += ["-o", path_of(ps, rest[0])]
    elif name.startswith("upload") and rest:
        words += ["-T", path_of(ps, rest[-1])] if "file" in name else ["--data-raw", rest[-1]]
        words += ["-X", rest[0]] if len(rest) > 1 else []
    return collapsed(output_of(ps, words))


def _on_environment(ps: Session, name: str, arguments: Values) -> Value:
    first = actual(text_of(arguments[:1]))
    match name:
        case "getenvironmentvariable":
            return variables.environment_variable(ps, first)
        case "getenvironmentvariables":
            return taints("".join(ps.environment(True).values())) + unknown("the environment", ENVIRONMENT)
        case "setenvironmentvariable":
            target = text_of(arguments[2:]).lower()
            if target in ("", "process"):
                variables.assign(ps, "env", first, collapsed(arguments[1:2]))
            elif ps.is_windows:  # Elsewhere it does nothing.
                ps.record(Act("system.config", f"Sets {first} for good, in the registry"))
            return None
        case "getfolderpath" if first.lower() in SPECIAL_FOLDERS:
            return ps.outer_spelling(variables.home(ps) + SPECIAL_FOLDERS[first.lower()])
    return vague(f"what {name} gives")


def _on_text(ps: Session, owner: str, name: str, arguments: Values) -> Value:
    from safeshell.evaluate.powershell.texts import escaped, formatted, replaced  # lazy

    first = text_of(arguments[:1])
    rest = ps.enumerated(collapsed(arguments[1:]))
    match owner, name:
        case "string", "isnullorempty" | "isnullorwhitespace":
            return as_value(negated(truth(first.strip() if "space" in name else first)))
        case "string", "join":
            return joined_by(first, rest)
        case "string", "concat":
            return joined_by("", ps.enumerated(collapsed(arguments)))
        case "string", "format":
            return formatted(first, rest)
        case "regex", "escape":
            return escaped(first)
        case "regex", "replace" if len(rest) == 2:
            return replaced(ps, first, text_of(rest[0]), rest[1], any_case=False)
    return None


def _from_base64(text: str) -> Value:
    from binascii import a2b_base64  # lazy

    if not is_known(text) or len(text) > LONGEST_DECODED:
        return vague("base64", text, DECODED)
    try:
        return tuple(a2b_base64(text))
    except ValueError:
        raise StatementError from None


def _decoded(value: Value, encoding: str) -> Value:
    numbers = [one for one in items_of(value) if isinstance(one, int) and one in BYTES]
    if encoding not in ENCODINGS or len(numbers) < len(items_of(value)):
        return vague("decoded text", text_of(value), DECODED)
    return without_holes(bytes(numbers).decode(ENCODINGS[encoding], "replace"))
