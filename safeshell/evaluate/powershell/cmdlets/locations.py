"""Cmdlets that change the location, or work on paths."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known, unknown
from safeshell.base.wording import found, part
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.cmdlets.targets import FILTERS, LITERAL, filtered_paths, targets
from safeshell.evaluate.powershell.paths import (
    existence,
    expanded,
    inner_spelling,
    located,
    name_on_drive,
    provider_of,
)
from safeshell.evaluate.powershell.session import DRIVE, LOCATIONS, StatementError
from safeshell.evaluate.powershell.values import EITHER, any_of, as_value, is_opaque, like, text_of, truth, vague
from safeshell.evaluate.state import CWD, VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value
    from safeshell.host import Kind

SHORTHANDS = {"cd..": "..", "cd\\": "\\", "cd~": "~"}
SPLIT = f"Path=0 {LITERAL} Parent Leaf LeafBase Extension Qualifier NoQualifier IsAbsolute Resolve"
KINDS: dict[str, Kind] = {"c": "dir", "l": "file"}  # by the first letter of Container and Leaf


@cmdlet("set-location push-location cd.. cd\\ cd~", f"Path=0 {LITERAL} PassThru StackName=")
def set_location(ps: Session, use: Use) -> Value:
    """If it fails, the script goes on where it was."""
    if use.rest and not use.is_doubtful:
        raise StatementError
    word = SHORTHANDS.get(use.name) or use.text("literalpath") or use.text("path") or text_of(use.inputs)
    cwd = ps.cwd
    if use.name == "push-location":
        ps.put(LOCATIONS, (*ps.get(LOCATIONS), cwd))
    elif not word and not ps.is_legacy:
        word = "~"
    if word in ("-", "+"):
        _enter(ps, unknown("an earlier location"))
    elif provider_of(ps, word) != "files":
        _enter(ps, word if ":" in word else f"{cwd}\\{word}")
    elif word:
        paths = [located(ps, word)] if "literalpath" in use.given else expanded(ps, word, with_hidden=False)
        is_there = existence(ps, paths[0], "dir") if len(paths) == 1 else False
        may_be_refused = is_there and (use.is_doubtful or "whatif" in use.given)
        if may_be_refused or (is_there is None and is_known(paths[0]) and not ps.disk.place):
            either: tuple[Truth, ...] = (True, False)
            is_there = ps.reading.choose(either, lambda _: None)
            paths = [unknown("the directory")] if is_there is None else paths
        use.succeeds = is_there is not False
        if use.succeeds:
            _enter(ps, str(paths[0]))
    return None


def _enter(ps: Session, path: str) -> None:
    ps.put(CWD, path)
    ps.put(VARIABLE["PWD"], path)


@cmdlet("pop-location", "PassThru StackName=")
def pop_location(ps: Session, use: Use) -> Value:
    if stack := ps.get(LOCATIONS):
        _enter(ps, unknown("an earlier location") if "stackname" in use.given else stack[-1])
        ps.put(LOCATIONS, stack[:-1])
    return None


@cmdlet("get-location")
def get_location(ps: Session, use: Use) -> Value:
    return variables.location(ps, found(ps.cwd))


@cmdlet("new-psdrive", "Name=0 PSProvider=1 Root=2 Scope= Description= Credential= Persist")
def new_psdrive(ps: Session, use: Use) -> Value:
    ps.put(DRIVE[use.text("name").lower()], located(ps, use.text("root")))
    return None


@cmdlet("join-path", "Path|PSPath=0 ChildPath=1 AdditionalChildPath=2* Resolve")
def join_path(ps: Session, use: Use) -> Value:
    children = [text_of(value) for value in (*use.values("childpath"), *use.values("additionalchildpath"))] or [""]
    paths = []
    for target in targets(ps, use):
        path = target.word
        for name in children:
            path = part(path, 0, len(path.rstrip("/\\"))) + "/" + part(name, len(name) - len(name.lstrip("/\\")))
        paths += expanded(ps, path, with_hidden=False) if use.has("resolve") else [inner_spelling(ps, path)]
    return like(use.objects("path"), map(ps.outer_spelling, paths))


@cmdlet("split-path", SPLIT)
def split_path(ps: Session, use: Use) -> Value:
    words = [located(ps, one.word) if use.has("resolve") else one.word for one in targets(ps, use)]
    return like(use.objects("path"), [ps.outer_spelling(_part_of(inner_spelling(ps, word), use)) for word in words])


def _part_of(path: str, use: Use) -> str:
    path = part(path, 0, len(path.rstrip("/")))
    start = path.rfind("/") + 1
    name = part(path, start)
    if is_opaque(name) or use.has("qualifier") or use.has("noqualifier") or use.has("isabsolute"):
        return vague("a part of a path", path)
    dot = name.rfind(".") if "." in name else len(name)
    if use.has("leafbase") or use.has("extension"):
        return part(name, 0, dot) if use.has("leafbase") else part(name, dot)
    return name if use.has("leaf") else part(path, 0, max(start - 1, min(start, 1)))


@cmdlet("resolve-path convert-path", f"Path=0 {LITERAL} Relative RelativeBasePath= Force")
def resolve_path(ps: Session, use: Use) -> Value:
    """A path that isn't there gives nothing."""
    answers = {path: existence(ps, path) for path in filtered_paths(ps, use)}
    use.succeeds = True if all(answers.values()) else None
    paths = [path for path, is_there in answers.items() if is_there is not False]
    if use.has("relative"):
        here = ps.cwd.rstrip("/")
        paths = ["." + part(path, len(here)) if path.startswith(here + "/") else path for path in paths]
    locations = [variables.location(ps, path) for path in paths]
    return tuple([location.text if use.name == "convert-path" else location for location in locations])


@cmdlet("test-path", f"Path=0 {LITERAL} PathType|Type= IsValid NewerThan= OlderThan= {FILTERS}")
def test_path(ps: Session, use: Use) -> Value:
    if any(name in use.given for name in ("isvalid", "newerthan", "olderthan", "filter", "include", "exclude")):
        return EITHER
    if use.inputs is None and not actual(use.text("path") + use.text("literalpath")):
        return False
    kind = KINDS.get(use.text("pathtype")[:1].lower(), "")
    answers: list[Truth] = []
    for target in targets(ps, use):
        provider = provider_of(ps, target.word)
        if provider == "files":
            paths = target.paths(ps, with_hidden=False)
            answers.append(any_of([existence(ps, path, kind) for path in paths]) if paths or not ps.disturbed else None)
        else:
            answers.append(truth(variables.read(ps, "env", name_on_drive(target.word))) if provider == "env" else None)
    return tuple(map(as_value, answers))
