"""Get-ChildItem and Get-Item."""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, actual, is_known, unknown
from safeshell.base.paths import basename, parent, relative
from safeshell.base.wording import found
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.cmdlets.targets import FILTERS, LITERAL, Target, name_test, targets
from safeshell.evaluate.powershell.paths import (
    existence,
    expanded,
    has_wildcard,
    is_hidden,
    is_unseen,
    kind_of,
    located,
    name_on_drive,
    provider_of,
    wildcard,
)
from safeshell.evaluate.powershell.values import Item, Loose, Record, Unordered, integer_of, is_partial, text_of
from safeshell.evaluate.powershell.variables import environment_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

CHILDREN = f"""Path=0 {LITERAL} Recurse|s Filter=1 Include= Exclude= Force Name Depth= Directory|ad|d File|af
    Hidden|ah|h ReadOnly|ar System|as Attributes= FollowSymlink"""
A_LISTING = unknown("a listing")


@cmdlet("get-item", f"Path=0 {LITERAL} Force {FILTERS} Stream=")
def get_item(ps: Session, use: Use) -> Value:
    fits = name_test(ps, use, "filter", "include", "exclude")
    items: list[Value] = []
    for target in targets(ps, use):
        if provider_of(ps, target.word) != "files":
            items += _other_store(ps, target.word)
            continue
        for path in target.paths(ps, use.has("force")):
            is_there = existence(ps, path)
            use.succeeds = use.succeeds if is_there else None
            may_be_there = is_there is not False or kind_of(ps, path, follow=False) or is_unseen(ps, path)
            if fits(basename(path)) and may_be_there:
                items.append(ps.item(path, kind_of(ps, path) == "dir"))
    return Loose(items) if use.succeeds is None or is_partial(use.inputs) else tuple(items)


def _other_store(ps: Session, word: str) -> list[Value]:
    provider = provider_of(ps, word)
    if provider != "env":
        path = word if ":" in word else ps.cwd
        return [Record("object", unknown("an item"), {"pspath": f"{path}\\{unknown('a name')}"})]
    pattern = actual(name_on_drive(word)) or "*"
    variables: dict[str, Value] = {pattern: environment_variable(ps, pattern)}
    if has_wildcard(pattern) or not is_known(pattern):
        fits = wildcard(pattern if is_known(pattern) else "*")
        variables = {name: value for name, value in ps.environment(True).items() if fits(name)}
        variables[unknown("a name")] = unknown("the environment", ENVIRONMENT)
    return [
        Record("object", unknown("an entry"), {"name": name, "key": name, "value": value, "pspath": f"env:{name}"})
        for name, value in variables.items()
        if value is not None
    ]


@cmdlet("get-childitem", CHILDREN)
def get_childitem(ps: Session, use: Use) -> Value:
    """Without a path, or with `$null` or an empty one, it lists the current folder."""
    is_aimed = use.inputs is not None or actual(use.text("path") + use.text("literalpath"))
    items: list[Value] = []
    for target in targets(ps, use) if is_aimed else [Target(".", False)]:
        if provider_of(ps, target.word) != "files":
            items += _other_store(ps, target.word)
        elif ps.sink is None and not ps.is_wanted:
            items.append(A_LISTING)
        else:
            children = [child for child in _children(ps, use, target) if _is_of_kind(ps, use, child)]
            items += _as_names(ps, children, target) if use.has("name") else children
    has_unseen = not all(is_known(text_of(item)) for item in items)  # One such item may stand for many.
    is_vague = any(use.has(name) for name in ("attributes", "readonly", "system")) or is_partial(use.inputs)
    if is_vague or has_unseen or (use.is_doubtful and not is_known("".join(map(text_of, use.given.values())))):
        return Loose(items)
    return Unordered(items) if _depth(use) != 0 else tuple(items)


def _depth(use: Use) -> int | None:
    """How many folders down it goes. None is all the way."""
    if "depth" in use.given:
        return integer_of(use.given["depth"])
    return None if use.has("recurse") else 0


def _children(ps: Session, use: Use, target: Target) -> list[Value]:
    from safeshell.evaluate.powershell.walking import walk  # lazy

    depth = _depth(use)
    with_hidden = use.has("force") or use.has("hidden") or "attributes" in use.given
    # Windows PowerShell ignores -Include and -Exclude beside -LiteralPath.
    has_patterns = bool(use.values("include") or use.values("exclude")) and not (target.is_literal and ps.is_legacy)
    fits = name_test(ps, use, "filter", "include", "exclude") if has_patterns else name_test(ps, use, "filter")
    follows_links = depth != 0 and (use.has("followsymlink") or ps.is_legacy)
    path = located(ps, target.word)
    is_pattern = not target.is_literal and has_wildcard(target.word)
    items: list[Value] = []
    is_no_folder = is_known(path) and kind_of(ps, path) != "dir"
    if depth != 0 and not target.is_literal and is_no_folder and not is_unseen(ps, parent(path)):
        # The last name of the path is then one to look for in every folder.
        by_leaf = wildcard(basename(path))
        for top in expanded(ps, parent(path), with_hidden):
            items += walk(ps, top, lambda name: by_leaf(name) and fits(name), depth, with_hidden, follows_links)
            if kind_of(ps, top) == "file":
                items.append(ps.item(top, False))
        if basename(path) == "*" and not has_patterns:
            return items
    for path in target.paths(ps, with_hidden):
        kind = kind_of(ps, path)
        use.succeeds = use.succeeds if kind else None
        if is_pattern and depth == 0 and not is_known(path) and is_known(target.word):  # a match that we can't see
            items.append(ps.item(path, False))
        elif is_unseen(ps, path):
            items += walk(ps, path, fits, depth, with_hidden)
        elif not is_known(path) or (kind == "dir" and (not is_pattern or depth != 0 or has_patterns)):
            if depth != 0 or target.is_literal or not has_patterns or _gets_past_patterns(ps, use, path):
                items += walk(ps, path, fits, depth, with_hidden, follows_links)
        elif kind and (_gets_past_patterns(ps, use, path) if has_patterns else fits(basename(path))):
            items.append(ps.item(path, kind == "dir"))
    return list(dict.fromkeys(items))


def _gets_past_patterns(ps: Session, use: Use, path: str) -> bool:
    """They are tried on the path's own name first: for a file, and without -Recurse for a folder too."""
    return name_test(ps, use, "include", "exclude")(basename(path))


def _is_of_kind(ps: Session, use: Use, item: Value) -> bool:
    """Whether it may get past -File, -Directory and -Hidden."""
    if not isinstance(item, Item) or not is_known(item.path):
        return True
    if use.given.get("file" if item.is_folder else "directory") is True:
        return False
    return use.given.get("hidden") is not True or ps.is_windows or is_hidden(ps, basename(item.path))


def _as_names(ps: Session, items: list[Value], target: Target) -> list[Value]:
    top = located(ps, target.word)
    top = top if kind_of(ps, top) == "dir" else parent(top)
    return [ps.outer_spelling(found(relative(one.path, top))) if isinstance(one, Item) else one for one in items]
