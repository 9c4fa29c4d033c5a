"""Cmdlets that read, search and write what files hold."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, actual, taints, unknown
from safeshell.base.paths import basename
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.cmdlets.targets import FILTERS, LITERAL, Target, filtered_paths, name_test, targets
from safeshell.evaluate.powershell.native import split_lines
from safeshell.evaluate.powershell.paths import (
    affect,
    existence,
    kind_of,
    located,
    name_on_drive,
    provider_of,
    targets_of,
    text_in,
)
from safeshell.evaluate.powershell.values import (
    EITHER,
    Item,
    Loose,
    Record,
    chained,
    integer_of,
    is_counted,
    is_partial,
    like,
    text_of,
    vague,
)
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value, Values

GET = f"""Path=0 {LITERAL} Raw TotalCount|First|Head= Tail|Last= Encoding= Delimiter= ReadCount= Wait AsByteStream Force
    {FILTERS} Stream="""
SET = f"Path=0 {LITERAL} Value=1 Force Encoding= NoNewline PassThru AsByteStream {FILTERS} Stream="
OUT = f"""Path|FilePath=0 {LITERAL} Encoding=1 InputObject= Append Force NoClobber|NoOverwrite NoNewline Width=
    Variable= NoTypeInformation|NTI Delimiter= UseQuotes= Depth="""
SEARCH = f"""Pattern=0 Path=1 {LITERAL} InputObject= SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw
    Context= Include= Exclude= Encoding= NoEmphasis Culture="""
MOST_SEARCHED = 2_000_000  # characters that one search goes through, past which its matches are unknown
MOST_LINES = 5_000  # of a file, past which it is one unknown item


@cmdlet("get-content", GET)
def get_content(ps: Session, use: Use) -> Value:
    stores = [target.word for target in targets(ps, use) if provider_of(ps, target.word) != "files"]
    if stores:
        return tuple([variables.read(ps, provider_of(ps, word), name_on_drive(word)) for word in stores])
    arrays = []
    for path in filtered_paths(ps, use):
        use.succeeds = use.succeeds if existence(ps, path, "file") else None
        ps.streamed.append(path)
        if kind_of(ps, path) != "dir":
            arrays.append(_content(use, text_in(ps, path)))
    return chained(arrays)


def _content(use: Use, text: str) -> Values:
    if use.has("raw"):
        return (text,)
    if "delimiter" in use.given or use.has("asbytestream") or "\0" in text or text.count("\n") > MOST_LINES:
        return (vague("a file's content", text),)
    lines = split_lines(text)
    if "totalcount" not in use.given and "tail" not in use.given:
        return lines
    count = integer_of(use.given.get("totalcount", use.given.get("tail")))
    if count is None or count < 0 or not is_counted(lines):
        return Loose(lines)
    return lines[:count] if "totalcount" in use.given else lines[max(len(lines) - count, 0) :]


@cmdlet(
    "import-csv import-clixml format-hex get-filehash", f"Path=0 {LITERAL} Delimiter=1 Header= Encoding= Algorithm="
)
def read_otherwise(ps: Session, use: Use) -> Value:
    paths = filtered_paths(ps, use)
    if use.name == "get-filehash":
        return tuple([Record("object", path, {"path": path, "hash": unknown("a hash", NAME)}) for path in paths])
    piped = ps.shown(tuple([item for item in use.inputs or () if not isinstance(item, Item)]))
    return vague("a file's content", "".join([piped, *[text_in(ps, path) for path in paths]]))


def _text_to_write(ps: Session, use: Use, items: Values) -> str:
    text = actual(ps.shown(items))
    if is_partial(items):  # Any line may be missing.
        return vague("some lines", text)
    return text.removesuffix("\n") if use.has("nonewline") else text


@cmdlet("set-content add-content clear-content", SET, changes=True)
def set_content(ps: Session, use: Use) -> Value:
    """What is piped is the text, if a path is given, and otherwise the files."""
    has_path = "path" in use.given or "literalpath" in use.given
    items = use.inputs if has_path and use.inputs is not None else use.values("value")
    text = _text_to_write(ps, use, like(items, [item.text if isinstance(item, Item) else item for item in items]))
    fits = name_test(ps, use, "filter", "include", "exclude")
    for target in targets(ps, use, takes_inputs=not has_path):
        if provider_of(ps, target.word) != "files":
            from safeshell.evaluate.powershell.cmdlets.definitions import change_store  # lazy

            change_store(ps, target.word, text.removesuffix("\n"))
        elif "stream" not in use.given:
            for path in filter(lambda path: fits(basename(path)), _files(ps, target)):
                affect(ps, Write(path, text, "append" if use.name == "add-content" else "replace"))
    return items if use.has("passthru") else None


def _files(ps: Session, target: Target) -> list[str]:
    return [located(ps, target.word)] if target.is_literal else targets_of(ps, target.word)


@cmdlet("out-file tee-object export-csv export-clixml start-transcript", OUT, changes=True)
def out_file(ps: Session, use: Use) -> Value:
    items = use.objects()
    text = _text_to_write(ps, use, items)
    if use.name not in ("out-file", "tee-object"):
        text = vague("a table", text)
    if "variable" in use.given:
        variables.assign(ps, "", use.text("variable"), items)
    for target in targets(ps, use, takes_inputs=False):
        for path in _files(ps, target):
            if use.given.get("noclobber") is True and not use.has("append") and kind_of(ps, path):
                use.succeeds = None
            elif use.given.get("append") is True:
                affect(ps, Write(path, text, "append"))
            else:  # It empties the file before an earlier stage can read it.
                affect(ps, Write(path, "" if use.inputs is not None and path in ps.streamed else text))
    return items if use.name == "tee-object" else None


@cmdlet("select-string", SEARCH)
def select_string(ps: Session, use: Use) -> Value:
    matches: list[Value] = []
    is_exact = not is_partial(use.inputs)
    room = MOST_SEARCHED
    for path, text in _searched(ps, use):
        room -= len(text)
        if not taints(text) and (not ps.is_wanted or room < 0):
            found: list[tuple[str, Truth]] = [(unknown("a matching line"), None)]
        else:
            found = list(_lines_found(ps, use, [text_of(line) for line in split_lines(text)] if path else [text]))
        surroundings = vague("a line's context", text) if "context" in use.given else ""
        for line, answer in found:
            is_exact = is_exact and bool(answer)
            matches.append(line if use.has("raw") else _match(path, line, surroundings))
            if answer and use.has("list"):
                break
    if use.has("quiet"):
        return bool(matches) if is_exact or not matches else EITHER
    return tuple(matches) if is_exact else Loose(matches)


def _searched(ps: Session, use: Use) -> Iterator[tuple[str, str]]:
    """Each file with its text, and each other object's text."""
    fits = name_test(ps, use, "include", "exclude")
    if "path" in use.given or "literalpath" in use.given:
        items: Values = tuple([ps.item(path, kind_of(ps, path) == "dir") for path in filtered_paths(ps, use, False)])
    else:
        items = use.objects()
    for item in items:
        if not isinstance(item, Item):
            yield "", actual(ps.shown((item,))).removesuffix("\n")
        elif not item.is_folder and fits(basename(item.path)):
            yield item.path, text_in(ps, item.path)


def _lines_found(ps: Session, use: Use, lines: list[str]) -> Iterator[tuple[str, Truth]]:
    """The lines that match, or may."""
    from safeshell.evaluate.powershell.comparisons import real  # lazy
    from safeshell.evaluate.powershell.texts import escaped, regex  # lazy

    patterns = use.texts("pattern")
    if use.has("simplematch"):
        patterns = [escaped(pattern) for pattern in patterns]
    longest = max(lines, key=len, default="")
    compiled = [regex(pattern, longest, not use.has("casesensitive")) for pattern in patterns]
    for line in lines:
        text = real(ps, line)
        if text is None or None in compiled:
            yield line, None
        elif any(one and one.search(text) for one in compiled) != use.has("notmatch"):
            yield line, True


def _match(path: str, line: str, surroundings: str) -> Record:
    text = f"{path}:{SOME_NUMBER}:{line}" if path else line
    fields: dict[str, Value] = {"line": line, "path": path, "filename": basename(path), "linenumber": SOME_NUMBER}
    return Record("match", text + surroundings, fields)
