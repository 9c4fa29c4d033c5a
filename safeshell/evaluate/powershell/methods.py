"""Calls of methods, by the kind of value that they are called on."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, is_known
from safeshell.evaluate.powershell.members import in_any_order, member, put_entry
from safeshell.evaluate.powershell.operators import SECONDS
from safeshell.evaluate.powershell.session import CONTENT, FUNCTION, LOCAL, StatementError
from safeshell.evaluate.powershell.values import (
    EITHER,
    Block,
    Loose,
    Moment,
    Mutable,
    Record,
    as_value,
    chained,
    collapsed,
    is_opaque,
    items_of,
    like,
    negated,
    number_of,
    text_of,
    truth,
    vague,
)
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values

# Whatever they are called on, methods that start like these change nothing outside the session.
HARMLESS = ("get", "read", "tostring", "toarray", "tolower", "toupper", "pad", "contains", "indexof", "substring")


def call_method(ps: Session, target: Value, name: str, arguments: Values, is_static: bool = False) -> Value:
    if not is_known(name):
        ps.record(Unread(name, "a method"))
    is_constructor = is_static and name == "new"
    own = ps.find(FUNCTION, f".{text_of(target).lower() if is_constructor else name}")
    if isinstance(own, Block) and (is_static or is_opaque(target)):
        result = _run(ps, own, arguments)
        return vague("an object") if is_constructor else result
    if is_static:
        from safeshell.evaluate.powershell.dotnet import static_method  # lazy

        return static_method(ps, text_of(target), name, arguments)
    if name in ("foreach", "where"):
        return _over_items(ps, ps.enumerated(target), name, arguments)
    if target is None:
        raise StatementError
    if isinstance(target, Block):
        return _of_block(ps, target, name, arguments)
    if isinstance(target, Mutable) and target.kind != "list":
        return _of_table(ps, target, name, arguments)
    if isinstance(target, tuple | Mutable):
        return _of_array(ps, target, name, arguments)
    if isinstance(target, Moment):
        return _of_moment(target, name, arguments)
    if name == "tostring" and not isinstance(target, str):
        return SOME_NUMBER if arguments else text_of(target)
    if isinstance(target, str):
        from safeshell.evaluate.powershell.texts import text_method  # lazy

        if (result := text_method(ps, target, name, arguments)) is not None:
            return result
    return _of_object(ps, target, name, arguments)


def _of_object(ps: Session, target: Value, name: str, arguments: Values) -> Value:
    from safeshell.evaluate.powershell.dotnet import instance_method  # lazy

    if isinstance(target, Record) and (target.kind == "managed" or (target.kind == "process" and name == "delete")):
        from safeshell.evaluate.powershell.cmdlets.management import call_on  # lazy

        return call_on(ps, target, name)
    if name == "shouldprocess":
        return as_value(negated(truth(ps.preference("whatifpreference"))))
    if name in ("invokescript", "addscript", "newscriptblock") and arguments:
        from safeshell.evaluate.powershell.code import block_from  # lazy

        block = block_from(ps, text_of(arguments[0]))
        return block if name == "newscriptblock" else _run(ps, block, arguments[1:])
    if name in ("invoke", "invokereturnasis") and is_opaque(target):
        ps.record(Unread(text_of(target)))
    return instance_method(ps, target, name, arguments)


def unmodelled(ps: Session, name: str, source: Values) -> Value:
    """A method that we know nothing of is like an unknown program. It may run a block that it is given."""
    method = name.rpartition(":")[2].removeprefix(".")
    if not method.startswith(HARMLESS):
        ps.note_call(name, [], is_transparent=False)
    for block in [value for value in source if isinstance(value, Block)]:
        ps.perhaps(lambda: _run(ps, block, ()))  # noqa: B023 (it is called at once)
    return vague(f"what {method} gives", ps.shown(source))


def _run(ps: Session, block: Block, arguments: Values) -> Value:
    from safeshell.evaluate.powershell.blocks import invoke  # lazy
    from safeshell.evaluate.powershell.commands import positional  # lazy

    return collapsed(ps.capture(lambda: invoke(ps, block, positional(arguments))))


def _of_block(ps: Session, block: Block, name: str, arguments: Values) -> Value:
    if name == "getnewclosure":  # It keeps the variables as they are now.
        scope = ps.new_name()
        prefix = f"{ps.scopes[-1]} "
        for key in [key for key in ps.state.names_in(LOCAL) if key.startswith(prefix)]:
            ps.put(LOCAL[f"{scope} {key.removeprefix(prefix)}"], ps.get(LOCAL[key]))
        return Block(block.node, block.frame, block.file, scope)
    return text_of(block) if name == "tostring" else _run(ps, block, arguments)


def _over_items(ps: Session, items: Values, name: str, arguments: Values) -> Value:
    from safeshell.evaluate.powershell.blocks import apply, filtered, mapped, passes  # lazy

    first = arguments[0] if arguments else None
    if name == "where":
        if isinstance(first, Block) and len(arguments) == 1:
            return filtered(ps, items, lambda item: passes(ps, first, item))
        return filtered(ps, items, lambda _: None)
    if isinstance(first, Block):
        return mapped(ps, items, lambda item: apply(ps, first, item))
    return mapped(ps, items, lambda item: items_of(by_name(ps, item, text_of(first).lower(), arguments[1:])))


def by_name(ps: Session, item: Value, name: str, arguments: Values) -> Value:
    """A property or a method, as `ForEach-Object Name` takes it."""
    is_method = arguments or name.startswith(("to", "trim", "get")) or name in ("delete", "kill", "split", "create")
    return call_method(ps, item, name, arguments) if is_method else member(ps, item, name)


def _of_table(ps: Session, table: Mutable, name: str, arguments: Values) -> Value:
    from safeshell.evaluate.powershell.comparisons import compare  # lazy

    pairs = ps.pairs(table)
    content = ps.content(table)
    key = text_of(arguments[0]) if arguments else ""
    match name:
        case "containskey" | "contains":
            return as_value(compare(ps, like(content, [one for one, _ in pairs]), "contains", key))
        case "getenumerator":
            entries = [{"key": one, "name": one, "value": value} for one, value in pairs]
            return in_any_order(ps, table, [Record("object", vague("an entry"), fields) for fields in entries])
        case "add" | "set_item" if len(arguments) > 1:
            put_entry(ps, table, key, arguments[1])
        case "remove":
            others = [pair for pair in pairs if pair[0].lower() != key.lower()]
            ps.put(CONTENT[table.address], like(content, others) if is_known(key) else Loose(pairs))
        case "clear":
            ps.put(CONTENT[table.address], ())
        case "clone":
            return ps.new(table.kind, content)
        case _:
            return unmodelled(ps, f".{name}", (table, *arguments))
    return None


def _of_array(ps: Session, target: Values | Mutable, name: str, arguments: Values) -> Value:
    """A method that arrays lack is called on each item."""
    items = ps.enumerated(target)
    if name == "contains":
        from safeshell.evaluate.powershell.comparisons import compare  # lazy

        return as_value(compare(ps, items, "contains", collapsed(arguments), any_case=False))
    if name in ("toarray", "clone", "getenumerator"):
        return items
    if name in ("indexof", "gettype", "tostring"):
        return SOME_NUMBER
    if isinstance(target, Mutable) and name not in ("delete", "kill", "moveto", "trim"):
        return _change_list(ps, target, name, arguments)
    from safeshell.evaluate.powershell.blocks import mapped  # lazy

    def on_item(item: Value) -> Values:
        return items_of(ps.nested(lambda: call_method(ps, item, name, arguments)))

    return collapsed(mapped(ps, items, on_item))


def _change_list(ps: Session, target: Mutable, name: str, arguments: Values) -> Value:
    items = ps.content(target)
    ps.trace.spend("TEXT", len(items))
    if name in ("add", "addrange"):
        added = arguments if name == "add" else ps.enumerated(collapsed(arguments))
        ps.put(CONTENT[target.address], chained([items, added]))
        return None
    is_removal = name.startswith("remove")
    ps.put(CONTENT[target.address], () if name == "clear" else Loose(items if is_removal else [*items, *arguments]))
    return EITHER if is_removal else vague("an item of a list", ps.shown(items))


def _of_moment(moment: Moment, name: str, arguments: Values) -> Value:
    unit = SECONDS.get(name.removeprefix("add"))
    amount = number_of(arguments[0]) if arguments else None
    if unit and amount is not None:
        return Moment(moment.seconds + unit * amount)
    return vague("a date", kind=NAME)
