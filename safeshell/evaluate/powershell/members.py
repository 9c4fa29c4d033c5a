"""Properties, indexes and methods. Those of .NET's file classes are in `dotnet_files`."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, UNKNOWN, actual, is_known, unknown
from safeshell.base.paths import basename, parent
from safeshell.base.wording import made_from, part
from safeshell.evaluate.powershell.expressions import evaluate, store
from safeshell.evaluate.powershell.session import CONTENT, LOCAL
from safeshell.evaluate.powershell.values import (
    Item,
    Loose,
    Moment,
    Mutable,
    Record,
    Unordered,
    blur,
    chained,
    collapsed,
    integer_of,
    is_counted,
    is_opaque,
    is_partial,
    items_of,
    like,
    placed_count,
    text_of,
    vague,
)
from safeshell.host import FileError
from safeshell.syntax.powershell import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values

NAME_COST = 10  # in the TEXT budget, of looking at a variable
SIZES = ("count", "length")
# Of what a download or a secret gives, these show nothing of its content.
PLAIN_PROPERTIES = (*SIZES, "statuscode", "statusdescription", "exitcode", "linenumber", "id", "processid")


def access(ps: Session, node: nodes.Member | nodes.MethodCall | nodes.Index) -> Value:
    if isinstance(node, nodes.Index):
        return _index(ps, evaluate(ps, node.target), evaluate(ps, node.index))
    spot = node.method if isinstance(node, nodes.MethodCall) else node
    target = evaluate(ps, spot.target)
    name = actual(text_of(evaluate(ps, spot.name))).lower()
    if target is None and spot.optional:
        return None
    if isinstance(node, nodes.MethodCall):
        from safeshell.evaluate.powershell.methods import call_method  # circular

        return call_method(ps, target, name, tuple([evaluate(ps, one) for one in node.arguments]), spot.static)
    if spot.static:
        from safeshell.evaluate.powershell.dotnet import static_property  # lazy

        return static_property(ps, text_of(target), name)
    return member(ps, target, name)


def member(ps: Session, value: Value, name: str) -> Value:
    """`name` is in lower case. An array gives the property of each item."""
    if isinstance(value, Mutable) and value.kind != "list":
        return _of_table(ps, value, name)
    if isinstance(value, tuple | Mutable):
        items = ps.enumerated(value)
        if name in SIZES:
            return len(items) if is_counted(items) else SOME_NUMBER
        ps.trace.spend("OPERATIONS", len(items))
        properties = ps.nested(lambda: [member(ps, item, name) for item in items])
        return collapsed(chained([like(items, items_of(one)) for one in properties]))
    if isinstance(value, Item):
        return _of_item(ps, value, name)
    if isinstance(value, Record) and name in value.fields:
        return value.fields[name]
    if value is None:
        return 0 if name in SIZES else None
    if isinstance(value, str) and not is_opaque(value) and is_known(name):
        return _of_text(value, name)
    if name == "ispresent":
        return value
    if name in PLAIN_PROPERTIES:
        return SOME_NUMBER
    return vague(f"the property {name}", ps.shown((value,)), NAME if isinstance(value, Moment) else UNKNOWN)


def _of_text(text: str, name: str) -> Value:
    if name == "length":
        return len(actual(text)) if is_known(actual(text)) else SOME_NUMBER
    if name == "count":
        return 1
    # A line of a file has properties such as PSPath, and a text that isn't all known may be any object.
    return None if is_known(text) and not name.startswith("ps") else vague(f"the property {name}", text)


def _of_table(ps: Session, table: Mutable, name: str) -> Value:
    pairs = ps.pairs(table)
    is_built_in = table.kind == "table" and name in ("keys", "values", "count")
    if is_built_in and not any(key.lower() == name for key, _ in pairs):
        if name == "count":
            return SOME_NUMBER if is_partial(ps.content(table)) else len(pairs)
        return in_any_order(ps, table, [key if name == "keys" else value for key, value in pairs])
    return vague("an object's members", ps.shown((table,))) if name == "psobject" else entry(ps, table, name)


def in_any_order(ps: Session, table: Mutable, values: list[Value]) -> Values:
    return Loose(values) if is_partial(ps.content(table)) else Unordered(values)


def entry(ps: Session, table: Mutable, name: str) -> Value:
    """What a table has under a key."""
    pairs = ps.pairs(table)
    ps.trace.spend("TEXT", len(pairs))
    values = [value for key, value in pairs if key.lower() == name.lower() or not is_known(key + name)]
    if is_partial(ps.content(table)) or not is_known(name + "".join([key for key, _ in pairs])):
        values.append(None)
    return ps.reading.choose(tuple(values), lambda many: blur(name, many)) if values else None


def put_entry(ps: Session, table: Mutable, name: str, value: Value) -> None:
    content = ps.content(table)
    ps.trace.spend("TEXT", len(content))
    others = [pair for pair in ps.pairs(table) if pair[0].lower() != name.lower() or not is_known(name)]
    ps.put(CONTENT[table.address], like(content, [*others, (name, value)]))


def extension_of(name: str) -> str:
    _, dot, ending = name.rpartition(".")
    return made_from(name, dot + ending) if dot and "/" not in ending else ""


def _of_item(ps: Session, item: Item, name: str) -> Value:
    path = item.path
    own_name = part(path, len(path) - len(basename(path)))
    folder = made_from(path, parent(path))
    match name:
        case "fullname" | "pspath":
            return item.text
        case "name" | "pschildname":
            return own_name
        case "basename":
            return own_name if item.is_folder else part(own_name, 0, len(own_name) - len(extension_of(own_name)))
        case "extension":
            return extension_of(own_name) if is_known(own_name) else vague("an extension")
        case "directoryname" | "psparentpath":
            return None if item.is_folder and name == "directoryname" else ps.outer_spelling(folder)
        case "directory" | "parent":
            return ps.item(folder, True) if item.is_folder == (name == "parent") else None
        case "psiscontainer":
            return item.is_folder
        case "count":
            return 1
        case "length" | "lastwritetime" | "lastwritetimeutc":
            return _measure(ps, item, name)
        case "path":
            return None
    return unknown(f"a file's {name}", NAME if "time" in name else UNKNOWN)


def _measure(ps: Session, item: Item, name: str) -> Value:
    """Known only for a file that the command has left as it is."""
    disk = ps.disk
    path = disk.resolve(item.path, ps.cwd, follow=False)
    is_untouched = is_known(path) and path not in disk.journal.retimed and not any(disk.changes_at(path))
    try:
        status = ps.host.stat(path) if is_untouched else None
    except FileError:
        status = None
    if status is None or (name == "length" and disk.kind(path) != "file"):
        return SOME_NUMBER
    if name == "length":
        return status.st_size
    ps.now = ps.now or status.st_mtime + ps.host.age(status)
    return Moment(status.st_mtime - ps.now)


def _index(ps: Session, target: Value, index: Value) -> Value:
    if isinstance(index, tuple):
        return like(index, [value for one in index if (value := _index(ps, target, one)) is not None])
    if isinstance(target, Mutable) and target.kind != "list":
        return entry(ps, target, actual(text_of(index)))
    if isinstance(target, str) and not is_known(actual(target)):
        return vague("an item", target)
    items = tuple(actual(target)) if isinstance(target, str) else ps.enumerated(target)
    number = integer_of(index)
    placed = placed_count(items)
    if number is not None and 0 <= number < placed:
        return items[number]
    if len(items) > 1 and (number is None or placed < len(items)):
        candidates = items[placed:] if number is not None and number >= 0 else items
        return ps.reading.choose(candidates, lambda many: blur("an item of a list", many))
    if number is None or (items and is_opaque(items[0])):
        return items[0] if items else None
    return items[number] if -len(items) <= number < len(items) else None


def store_inside(ps: Session, target: nodes.Expression, value: Value) -> None:
    """Assigns to anything but a plain variable."""
    if isinstance(target, nodes.Cast):
        from safeshell.evaluate.powershell.conversions import convert  # lazy

        store(ps, target.operand, convert(ps, target.target.name, value))
    elif isinstance(target, nodes.Array):
        _unpack(ps, target, ps.enumerated(value))
    elif isinstance(target, nodes.Member) and target.static:
        if text_of(evaluate(ps, target.name)).lower() == "currentdirectory":
            from safeshell.evaluate.powershell.dotnet_files import move_to  # lazy

            move_to(ps, value)
    elif isinstance(target, nodes.Member | nodes.Index):
        holder = evaluate(ps, target.target)
        key = evaluate(ps, target.name if isinstance(target, nodes.Member) else target.index)
        if isinstance(holder, Mutable) and holder.kind != "list":
            put_entry(ps, holder, actual(text_of(key)), value)
        elif isinstance(holder, Mutable):
            ps.put(CONTENT[holder.address], _with_item(ps.content(holder), key, value))
        elif isinstance(holder, tuple) and isinstance(target, nodes.Index):
            changed = _with_item(holder, key, value)
            names = ps.state.names_in(LOCAL)
            ps.trace.spend("TEXT", NAME_COST * len(names))
            for name in names:  # Other variables may have the same array.
                if any(choice is holder for choice in ps.state.choices(LOCAL[name])):
                    ps.put(LOCAL[name], changed)
            store(ps, target.target, changed)
        elif isinstance(holder, Item):
            ps.note_call("set-itemproperty", [holder.path], is_transparent=False)
            ps.trace.journal.retimed.add(str(holder.path))


def _with_item(items: Values, index: Value, value: Value) -> Values:
    number = integer_of(index)
    if number is None or isinstance(items, Loose) or not is_counted(items) or not -len(items) <= number < len(items):
        return Loose([*items, value])
    changed = list(items)
    changed[number] = value
    return tuple(changed)


def _unpack(ps: Session, target: nodes.Array, items: Values) -> None:
    """The last name takes all the rest."""
    is_exact = not isinstance(items, Loose) and not any(map(is_opaque, items[:-1]))
    for number, name in enumerate(target.items):
        if not is_exact or (items and is_opaque(items[-1]) and number >= len(items)):
            store(ps, name, blur("an item of a list", items))
        else:
            store(ps, name, collapsed(items[number:] if name is target.items[-1] else items[number : number + 1]))
