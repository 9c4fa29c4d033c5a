"""Cmdlets that filter, map, pick and order the objects of a pipeline."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known, taints
from safeshell.base.wording import found
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.values import (
    Block,
    Item,
    Loose,
    Moment,
    Mutable,
    Record,
    Unordered,
    chained,
    collapsed,
    integer_of,
    is_counted,
    is_opaque,
    is_partial,
    items_of,
    like,
    text_of,
    truth,
    vague,
)
from safeshell.syntax.powershell.nodes import TESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value, Values
    from safeshell.evaluate.state import Outcome

TEST_SWITCHES = " ".join([f"{test}|i{test} c{test}" for test in TESTS])
WHERE = f"Property|FilterScript=0 Value=1 InputObject= Not Is IsNot {TEST_SWITCHES}"
FOREACH = """Process|MemberName=0* Begin= End= Parallel= ArgumentList|Args= InputObject= ThrottleLimit= TimeoutSeconds=
    AsJob"""
SELECT = """Property=0 First= Last= Skip= SkipLast= Index= SkipIndex= ExpandProperty= ExcludeProperty= Unique
    InputObject= CaseInsensitive Wait"""
SORT = "Property=0 Descending Unique Top= Bottom= Stable CaseSensitive Culture= InputObject="
LARGEST_JSON = 200_000  # characters


def _only_passes_on(ps: Session, use: Use) -> bool:
    """Whether working a filter out would change nothing: its input has no secret, and its output is just displayed."""
    has_code = any(isinstance(one, Block | Mutable) for value in use.given.values() for one in items_of(value))
    return not ps.is_wanted and not has_code and not taints(ps.shown(use.objects()))


def _property(ps: Session, item: Value, key: Value) -> Value:
    """By its name, by a block, or by a table such as `@{Name='Size'; Expression={…}}`."""
    from safeshell.evaluate.powershell.members import member  # lazy

    if isinstance(key, Mutable):
        key = next((value for name, value in ps.pairs(key) if name.lower().startswith("e")), None)
    if isinstance(key, Block):
        from safeshell.evaluate.powershell.blocks import apply  # lazy

        return collapsed(apply(ps, key, item))
    return member(ps, item, actual(text_of(key)).lower())


@cmdlet("where-object", WHERE)
def where_object(ps: Session, use: Use) -> Value:
    if _only_passes_on(ps, use):
        return Loose(use.objects())
    from safeshell.evaluate.powershell.blocks import filtered  # lazy
    from safeshell.evaluate.powershell.operators import binary  # lazy

    operators = (*TESTS, *[f"c{test}" for test in TESTS], "is", "isnot")
    operator = next((name for name in use.given if name in operators), "")

    def test(item: Value) -> Truth:
        value = _property(ps, item, use.given.get("property"))
        answer = truth(binary(ps, value, f"-{operator}", use.given.get("value")) if operator else value)
        if answer is None or use.is_doubtful:
            return None
        return answer != use.has("not")

    return filtered(ps, use.objects(), test)


@cmdlet("foreach-object", FOREACH)
def foreach_object(ps: Session, use: Use) -> Value:
    from safeshell.evaluate.powershell.blocks import apply, for_each, mapped  # lazy

    items = (use.given.get("inputobject"),) if use.inputs is None else use.inputs
    parallel = use.given.get("parallel")
    if isinstance(parallel, Block):
        return mapped(ps, items, lambda item: _in_parallel(ps, parallel, item))
    first, *rest = use.values("process") or [None]
    if not isinstance(first, Block):
        from safeshell.evaluate.powershell.methods import by_name  # lazy

        arguments = (*rest, *use.values("argumentlist"))
        return mapped(ps, items, lambda item: items_of(by_name(ps, item, text_of(first).lower(), arguments)))
    blocks = [block for block in [first, *rest] if isinstance(block, Block)]
    begin = use.given.get("begin") or (blocks.pop(0) if len(blocks) > 1 else None)
    end = use.given.get("end") or (blocks.pop() if len(blocks) > 1 else None)

    def run(block: Value, item: Value) -> Values:
        return apply(ps, block, item) if isinstance(block, Block) else ()

    def turn(item: Value) -> Values:
        return chained([run(block, item) for block in blocks])

    ps.emit(run(begin, None))
    if ps.is_wanted:
        ps.emit(mapped(ps, items, turn))
    else:  # A later item may throw, after this one has been shown.
        for_each(ps, items, lambda item: ps.emit(turn(item)))
    return run(end, None)


def _in_parallel(ps: Session, block: Block, item: Value) -> Values:
    from safeshell.evaluate.powershell.blocks import apply  # lazy
    from safeshell.evaluate.powershell.code import apart  # lazy

    def follow() -> Outcome:
        ps.emit(apply(ps, block, item))
        return ps.done()

    return apart(ps, follow)


@cmdlet("select-object", SELECT)
def select_object(ps: Session, use: Use) -> Value:
    items = use.objects()
    if _only_passes_on(ps, use):
        return Loose(items)
    items = _picked(use, items)
    if "expandproperty" in use.given:
        items = chained([like(items, ps.enumerated(_property(ps, one, use.given["expandproperty"]))) for one in items])
    elif "property" in use.given:
        items = projected(ps, items, use.values("property"))
    return like(items, dict.fromkeys(items)) if use.has("unique") else items


def _picked(use: Use, items: Values) -> Values:
    numbers = {name: integer_of(use.given[name]) for name in ("first", "last", "skip", "skiplast") if name in use.given}
    by_index = "index" in use.given or "skipindex" in use.given
    if not numbers and not by_index:
        return items
    counts = {name: number for name, number in numbers.items() if number is not None and number >= 0}
    is_ordered = is_counted(items) and (not isinstance(items, Loose) or len(items) < 2)
    if by_index or counts != numbers or not is_ordered or ("last" in counts and len(counts) > 1):
        return Loose(items)
    kept = items[counts.get("skip", 0) : max(len(items) - counts.get("skiplast", 0), 0)]
    return kept[max(len(kept) - counts["last"], 0) :] if "last" in counts else kept[: counts.get("first")]


def projected(ps: Session, items: Values, keys: Values) -> Values:
    """New objects that have only these properties."""
    if any(isinstance(key, str) and ("*" in key or not is_known(key)) for key in keys):
        return items

    def label(key: Value) -> str:
        pairs = ps.pairs(key) if isinstance(key, Mutable) else [("name", key)]
        return next((text_of(value).lower() for name, value in pairs if name.lower().startswith(("n", "l"))), "")

    text = vague("an object's text")
    return like(items, [Record("object", text, {label(key): _property(ps, one, key) for key in keys}) for one in items])


@cmdlet("sort-object", SORT)
def sort_object(ps: Session, use: Use) -> Value:
    items = use.objects()
    if _only_passes_on(ps, use):
        return Loose(items)
    keys = use.values("property")
    ranks = [[_rank(_property(ps, item, key)) for key in keys] if keys else [_rank(item)] for item in items]
    if is_partial(items) or any(name in use.given for name in ("top", "bottom")) or (use.has("unique") and keys):
        return Loose(items)
    if use.has("unique"):
        return Unordered(dict.fromkeys(items))
    known = [tuple(rank for rank in row if rank is not None) for row in ranks if None not in row]
    has_ties = len(set(known)) < len(known)
    if len(known) < len(items) or has_ties or any(isinstance(key, Mutable) for key in keys):
        return Unordered(items)
    order = sorted(range(len(items)), key=known.__getitem__, reverse=use.has("descending"))
    return tuple([items[index] for index in order])


def _rank(value: Value) -> tuple[float, str] | None:
    """What to sort by. Letters, digits and these few signs come in the same order in most locales."""
    if isinstance(value, int | float | Moment):
        return value.seconds if isinstance(value, Moment) else value, ""
    text = text_of(value).lower() if isinstance(value, str | Item) else "?"
    plain = text.translate({ord("_"): "!", ord("-"): "#", ord("."): "$", ord("/"): "%"})
    return (0, plain) if text.isascii() and all(char.isalnum() or char in "_-./" for char in text) else None


@cmdlet("convertfrom-json convertfrom-stringdata", "InputObject|StringData=0 AsHashtable Depth= NoEnumerate Delimiter=")
def convert_from(ps: Session, use: Use) -> Value:
    text = actual(ps.shown(use.objects()))
    if not ps.trace.journal.is_exact(text) or len(text) > LARGEST_JSON or is_opaque(text.strip()):
        return vague("converted text", text)
    if use.name == "convertfrom-stringdata":
        lines = [line.partition("=") for line in text.splitlines() if not line.lstrip().startswith("#")]
        return ps.new_table({name.strip(): value.strip() for name, sign, value in lines if sign})
    from safeshell.base import jsontext  # lazy

    try:
        return _from_json(ps, jsontext.loads(text))
    except (ValueError, RecursionError):
        return vague("converted text", text)


def _from_json(ps: Session, data: object) -> Value:
    if isinstance(data, dict):
        return ps.new("object", [(name, _from_json(ps, value)) for name, value in data.items()])
    if isinstance(data, list):
        return tuple([_from_json(ps, value) for value in data])
    if isinstance(data, str):
        return found(data)
    return data if isinstance(data, int | float) else None


@cmdlet("new-object", "TypeName|ComObject=0 ArgumentList|Args=1 Property= Strict")
def new_object(ps: Session, use: Use) -> Value:
    from safeshell.evaluate.powershell.dotnet import construct  # lazy

    properties = use.given.get("property")
    if isinstance(properties, Mutable):
        return (ps.new("object", ps.content(properties)),)
    return (construct(ps, use.text("typename"), use.values("argumentlist")),)


@cmdlet("add-member", "MemberType|Type=0 Name|NotePropertyName=1 Value|NotePropertyValue=2 InputObject= Force PassThru")
def add_member(ps: Session, use: Use) -> Value:
    """In its short form, the name and the value come first. What isn't a plain property is unknown."""
    from safeshell.evaluate.powershell.members import put_entry  # lazy

    is_short = "value" not in use.given
    name = use.text("membertype" if is_short else "name") or vague("a name")
    value = use.given.get("name" if is_short else "value")
    for item in use.objects():
        if isinstance(item, Mutable):
            put_entry(ps, item, name, vague(name) if isinstance(value, Block) or use.is_doubtful else value)
    return use.objects() if use.has("passthru") else None
