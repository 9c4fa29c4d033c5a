"""Expression mode: operators, casts, members, indexes, hashtables and assignments."""

from __future__ import annotations

from safeshell.syntax.powershell import nodes
from safeshell.syntax.powershell.scanner import BREAKS
from safeshell.syntax.tokens import END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node
    from safeshell.syntax.powershell.nodes import Expression
    from safeshell.syntax.powershell.values import ValueReader

_CASED = [dash + name for dash in ("-", "-i", "-c") for name in nodes.CASED_OPERATORS]
_LEVELS = (  # from the loosest to the tightest
    ["-and", "-or", "-xor"],
    ["-band", "-bor", "-bxor"],
    _CASED + "-join -is -isnot -as -shl -shr".split(),
    ["??"],
    ["+", "-"],
    ["*", "/", "%"],
    ["-f"],
    [".."],
)
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}
_STEPS = ("++", "--")
_UNARY = frozenset(", ! -not -bnot - + ++ -- -split -isplit -csplit -join".split())
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "??=")
_SYMBOLS = (*_ASSIGNMENTS, *_STEPS, "??", "..")  # Each stands before any that it starts with.
_ENDS_LEADING_NUMBER = BREAKS + "!#%*+-./<=>]"  # At a statement's start, `1?` is a command's name.
_ENDS_NUMBER = _ENDS_LEADING_NUMBER + "?:"
_ASSIGNABLE = (nodes.Variable, nodes.Member, nodes.Index, nodes.MethodCall)


def read_leading(reader: ValueReader) -> Expression | None:
    """The expression that starts a pipeline, or None if a command does."""
    start, last = reader.pos, reader.last
    digits = start + 1 if reader.at(("!", "+", "-")) else start
    if reader.starts_number(digits):
        reader.pos = digits if reader.at("!") else start
        number = reader.number(_ENDS_LEADING_NUMBER)
        reader.pos, reader.last = start, last
        if not number:
            return None
    return read_expression(reader)


def read_assignment(reader: ValueReader, target: Expression, start: int) -> nodes.Assignment | None:
    """The assignment to `target`, if its operator comes next."""
    operator = _operator(reader)
    if operator not in _ASSIGNMENTS:
        return None
    if not _is_assignable(target) or (isinstance(target, nodes.Array) and operator != "="):
        raise reader.error("can't assign to this", start)
    reader.accept(operator)
    reader.skip_lines()
    reader.descend()
    value = reader.required(reader.statement(), "a value")
    reader.depth -= 1
    assignment = reader.place(nodes.Assignment(target, operator, value), start)
    assignment.end = value.end  # without a trailing `&`
    return assignment


def _is_assignable(target: Node) -> bool:
    if isinstance(target, nodes.Array):
        return all(_is_assignable(item) for item in target.items)
    if isinstance(target, nodes.Cast):
        return _is_assignable(target.operand)
    if isinstance(target, nodes.Parenthesized):
        return _is_assignable(target.statement)
    return isinstance(target, _ASSIGNABLE)


def read_expression(reader: ValueReader, commas: bool = True) -> Expression | None:
    """The expression that comes next, if one does. Without `commas`, a comma ends it."""
    reader.peek()
    start = reader.pos
    condition = _binary(reader, commas)
    if condition is None or _operator(reader) != "?":
        return condition
    reader.accept("?")
    reader.descend()
    if_true = expect_expression(reader, commas)
    reader.expect(":")
    if_false = expect_expression(reader, commas)
    reader.depth -= 1
    return reader.place(nodes.Ternary(condition, if_true, if_false), start)


def expect_expression(reader: ValueReader, commas: bool = True) -> Expression:
    reader.skip_lines()
    return reader.required(read_expression(reader, commas), "an expression")


def _operator(reader: ValueReader) -> str:
    """What comes next, cut as an operator would be. It is not taken."""
    char = reader.peek()
    shape, pos = reader.shape, reader.pos
    if char == "-" and (reader.starts_name(pos + 1) or shape[pos + 1] == "?"):
        end = pos + 1
        while shape[end].isalpha():
            end += 1
        return shape[pos:end].lower() if end > pos + 1 else ""
    if reader.at(_SYMBOLS):
        return next(symbol for symbol in _SYMBOLS if reader.at(symbol))
    return "" if reader.starts_redirect() else char


def _binary(reader: ValueReader, commas: bool) -> Expression | None:
    first = _array(reader, commas)
    if first is None:
        return None
    operands = [first]
    waiting: list[str] = []
    while True:
        operator = _operator(reader)
        level = _PRECEDENCE.get(operator, -1)
        while waiting and _PRECEDENCE[waiting[-1]] >= level:
            right = operands.pop()
            joined = nodes.Binary(operands.pop(), waiting.pop(), right)
            joined.start, joined.end = joined.left.start, right.end
            operands.append(joined)
        if level < 0:
            return operands[0]
        waiting.append(operator)
        reader.move(reader.pos + len(operator))
        reader.skip_lines()
        operands.append(reader.required(_array(reader, commas), "a value"))


def _array(reader: ValueReader, commas: bool) -> Expression | None:
    start = reader.pos
    first = _unary(reader, commas)
    if first is None or not commas or reader.peek() != ",":
        return first
    items = [first]
    while reader.accept(","):
        reader.skip_lines()
        items.append(reader.required(_unary(reader, commas), "a value"))
    return reader.place(nodes.Array(items), start)


def _unary(reader: ValueReader, commas: bool) -> Expression | None:
    operator = _operator(reader)
    start = reader.pos
    value: Expression | None
    if operator in ("+", "-") and reader.starts_number(start + 1):
        value = _operand(reader, reader.number(_ENDS_NUMBER), start)
    elif operator in _UNARY:
        value = _prefixed(reader, operator, commas)
    elif operator == "[":
        value = _typed(reader, commas)
    else:
        value = _operand(reader, _primary(reader), start)
    if value and (step := _operator(reader)) in _STEPS:
        reader.accept(step)
        return _stepped(reader, nodes.Unary(step, value, postfix=True), start)
    return value


def _primary(reader: ValueReader) -> Expression | None:
    start = reader.pos
    if reader.starts_number(start):
        merges = reader.starts_redirect() and reader.shape.startswith((">&1", ">&2"), start + 1)
        return None if merges else reader.number(_ENDS_NUMBER)
    value = reader.primary()
    if value:
        reader.refuse_splats([value], start)
    return value


def _operand(reader: ValueReader, value: Expression | None, start: int) -> Expression | None:
    return value and read_accesses(reader, value, start, in_command=False)


def _prefixed(reader: ValueReader, operator: str, commas: bool) -> Expression | None:
    start = reader.pos
    if (operator == "," and not commas) or (operator == "!" and reader.starts_name(start + 1)):
        return None
    reader.move(start + len(operator))
    reader.skip_lines()
    reader.descend()
    operand = reader.required(_unary(reader, commas), "a value")
    reader.depth -= 1
    if operator == ",":
        return reader.place(nodes.Array([operand]), start)
    return _stepped(reader, nodes.Unary(operator, operand, postfix=False), start)


def _stepped(reader: ValueReader, unary: nodes.Unary, start: int) -> nodes.Unary:
    if unary.operator in _STEPS and not _is_assignable(unary.operand):
        raise reader.error(f"`{unary.operator}` needs a variable or a property", start)
    return reader.place(unary, start)


def _typed(reader: ValueReader, commas: bool) -> Expression:
    """A cast, or a type with any members."""
    from safeshell.syntax.powershell.type_names import read_bracketed  # circular

    start = reader.pos
    target = read_bracketed(reader)
    reader.descend()
    if isinstance(target, nodes.Attribute):
        reader.skip_lines()
        value: Expression = nodes.Cast(target, reader.required(_unary(reader, commas), "a value"))
    elif _accessor(reader, in_command=False) in (".", "::", "?."):
        value = read_accesses(reader, target, start, in_command=False)
    elif reader.peek() != "," and (operand := _unary(reader, commas)):
        value = nodes.Cast(target, operand)
    else:
        value = target
    reader.depth -= 1
    return reader.place(value, start)


def _accessor(reader: ValueReader, in_command: bool) -> str:
    """The symbol of the member or index that directly follows, or ""."""
    while reader.at("<#"):
        reader.pos = reader.comment_end(reader.pos)
    if not reader.at((".", "::", "[", "?.", "?[")) or reader.at(".."):
        return ""
    symbol = reader.shape[reader.pos]
    if symbol in ":?":
        symbol += reader.shape[reader.pos + 1]
    if in_command and symbol in (".", "::") and reader.shape[reader.pos + len(symbol)] in " \n" + END:
        return ""
    return symbol


def read_accesses(reader: ValueReader, value: Expression, start: int, in_command: bool) -> Expression:
    """`value`, with all the members, calls and indexes that follow it."""
    while symbol := _accessor(reader, in_command):
        reader.accept(symbol)
        reader.skip_lines()
        reader.descend()
        optional = symbol.startswith("?")
        if symbol.endswith("["):
            value = nodes.Index(value, expect_expression(reader), optional)
            reader.expect("]")
        else:
            name = read_name(reader) or reader.required(_computed_name(reader), "a member's name")
            value = _called(reader, reader.place(nodes.Member(value, name, symbol == "::", optional), start))
        reader.depth -= 1
        reader.place(value, start)
    return value


def read_name(reader: ValueReader) -> nodes.String | None:
    """The plain name of a member, a key or a label, if one comes next."""
    name = reader.name()
    return reader.place(nodes.String(name, ""), reader.pos - len(name)) if name else None


def _computed_name(reader: ValueReader) -> Expression | None:
    operator = _operator(reader)
    return _unary(reader, commas=True) if operator in _UNARY or operator == "[" else _primary(reader)


def _called(reader: ValueReader, member: nodes.Member) -> Expression:
    """The call of `member`, if arguments directly follow it."""
    if reader.at("[") and reader.starts_name(reader.pos + 1):
        from safeshell.syntax.powershell.type_names import skip_type_arguments  # circular

        skip_type_arguments(reader)
    if reader.at("{"):
        return nodes.MethodCall(member, [reader.script_block()])
    return nodes.MethodCall(member, read_arguments(reader)) if reader.at("(") else member


def read_arguments(reader: ValueReader) -> list[Expression]:
    reader.expect("(")
    arguments = []
    if reader.skip_lines() != ")":
        arguments.append(expect_expression(reader, commas=False))
        while reader.skip_lines() == ",":
            reader.accept(",")
            arguments.append(expect_expression(reader, commas=False))
    reader.expect(")")
    return arguments


def read_hashtable(reader: ValueReader) -> nodes.Hashtable:
    start = reader.pos
    reader.accept("@{")
    reader.descend()
    entries: list[tuple[Expression, Node]] = []
    keys: set[str] = set()
    reader.skip_lines()
    while reader.peek() != "}":
        key_start = reader.pos
        key = read_name(reader) or reader.required(read_expression(reader, commas=False), "a key")
        if isinstance(key, nodes.String | nodes.Number):
            if (spelling := str(key.value).lower()) in keys:
                raise reader.error("the key is there twice", key_start)
            keys.add(spelling)
        if not reader.accept("="):
            raise reader.unexpected("`=`")
        reader.skip_lines()
        entries.append((key, reader.required(reader.statement(), "a value")))
        if reader.peek() not in "\n;":
            break
        reader.peek("\n;")
    reader.depth -= 1
    reader.expect("}")
    return reader.place(nodes.Hashtable(entries), start)
