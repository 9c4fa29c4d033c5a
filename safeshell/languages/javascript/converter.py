"""Turns tree-sitter's tree of TypeScript, which covers JavaScript, into the interpreter's nodes."""

from __future__ import annotations

from safeshell.languages.interpreter import tree
from safeshell.languages.interpreter.tree import NOTHING, Assign, Attribute, Block, Builtin, Constant, Entry, Name
from safeshell.languages.interpreter.values import COMPUTED, MAX_INTEGER, NUMBER, UNDEFINED, Pattern, mentions
from safeshell.languages.javascript.grammar import children, spelling, syntax_tree
from safeshell.syntax.escapes import decode_escapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node as Source

    from safeshell.languages.interpreter.tree import Connective, JumpKind, Node, Reach, Role
    from safeshell.languages.interpreter.values import Value

LITERALS: dict[str, Value] = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}
OPERATORS = ("+", "-", "*", "===", "==", "<", ">", "<=", ">=")
NEGATIONS = {"!==": "===", "!=": "=="}
CONNECTIVES: dict[str, Connective] = {"&&": "and", "||": "or", "??": "??"}
JUMPS: dict[str, JumpKind] = {
    "return_statement": "return",
    "throw_statement": "raise",
    "break_statement": "break",
    "continue_statement": "continue",
}
NAMES = ("identifier", "this", "import", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
CLASSES = ("class", "class_declaration", "abstract_class_declaration")
WRAPPERS = """expression_statement parenthesized_expression as_expression non_null_expression
    else_clause satisfies_expression template_substitution computed_property_name finally_clause""".split()
BLOCKS = "program lexical_declaration variable_declaration export_statement sequence_expression".split()


def parse(code: str) -> Node:
    """What tree-sitter can't read is unknown, since it may be syntax that is newer than its grammar."""
    return convert(syntax_tree(code))


def _part(source: Source, name: str) -> Node:
    return convert(source.child_by_field_name(name))


def _first(source: Source | None) -> Node:
    return convert(next(iter(children(source)), None))


def convert(source: Source | None) -> Node:
    if source is None:
        return NOTHING
    kind = source.type
    if kind in NAMES:
        return Name(spelling(source))
    if kind in LITERALS:
        return Constant(LITERALS[kind])
    if kind in WRAPPERS:
        return _first(source)
    if kind == "export_statement" and any(child.type == "default" for child in source.children):
        return Assign(Name("default"), _block(source), "function")
    if kind in BLOCKS:
        return _block(source)
    found = _literal(source) or _expression(source) or _statement(source)
    return found or tree.Unmodelled(_block(source).statements)


def _block(source: Source | None) -> Block:
    functions_first = sorted(children(source), key=lambda child: not _is_hoisted(child))
    return Block([convert(child) for child in functions_first])


def _is_hoisted(source: Source) -> bool:
    declared = source.child_by_field_name("declaration") if source.type == "export_statement" else source
    return declared is not None and declared.type in ("function_declaration", "generator_function_declaration")


def _literal(source: Source) -> Node | None:
    field = source.child_by_field_name
    match source.type:
        case "string_fragment":
            return Constant(spelling(source))
        case "escape_sequence":
            return Constant(_unescaped(spelling(source)))
        case "string" | "template_string":
            parts = [convert(child) for child in children(source)]
            is_plain = source.type == "string" and len(parts) == 1
            return parts[0] if is_plain else Builtin("op-concat", *parts)
        case "number":
            return _number(spelling(source))
        case "regex":
            return Constant(Pattern(spelling(field("pattern")), spelling(field("flags"))))
        case "array" | "array_pattern":
            return tree.ListOf(_elements(source))
        case "object" | "object_pattern":
            return tree.DictOf([_member(child) for child in children(source)])
        case "arrow_function" | "function_expression" | "generator_function":
            return _function(source)
    return None


def _unescaped(escape: str) -> str:
    letter = escape[1:2]
    if letter in ("\n", "\r"):
        return ""
    if letter not in "bfnrtvxu01234567":
        return letter
    decoded = decode_escapes(escape, "printf")
    return COMPUTED if decoded == escape or "{" in escape else decoded


def _number(digits: str) -> Node:
    try:
        number = int(digits, 0)
    except ValueError:
        return Constant(NUMBER)
    return Constant(number if number < MAX_INTEGER else NUMBER)


def _elements(source: Source) -> list[Node]:
    """An array's items. A comma with nothing before it keeps a place, as in `[, , third]`."""
    parts = [child for child in source.children if child.type != "comment"]
    pairs = zip(parts, parts[1:], strict=False)
    kept = [one for before, one in pairs if one.is_named or (one.type == "," and not before.is_named)]
    return [convert(one) if one.is_named else Constant(UNDEFINED) for one in kept]


def _key(source: Source | None) -> Node:
    return Constant(spelling(source)) if source and "identifier" in source.type else convert(source)


def _member(source: Source) -> Entry:
    field = source.child_by_field_name
    if source.type == "method_definition":
        is_setter = any(child.type == "set" for child in source.children)
        name = Constant(tree.SETTER + spelling(field("name"))) if is_setter else _key(field("name"))
        return Entry(name, _function(source))
    if source.type == "object_assignment_pattern":
        return Entry(_key(field("left")), tree.Defaulted(_part(source, "left"), _part(source, "right")))
    if source.type.startswith("shorthand"):
        return Entry(_key(source), convert(source))
    key = field("key") or field("name")
    return Entry(_key(key), _part(source, "value")) if key else Entry(None, _first(source))


def _function(source: Source) -> Node:
    field = source.child_by_field_name
    parameters = [_part(source, "parameter")] if field("parameter") else []
    statements: list[Node] = []
    for one in children(field("parameters")):
        target, default = _part(one, "pattern"), one.child_by_field_name("value")
        parameters.append(tree.with_default(target, convert(default) if default else None))
        is_field = one.child_count > 1 and one.children[0].type in ("accessibility_modifier", "readonly")
        if is_field and isinstance(target, Name):
            statements.append(Assign(Attribute(Name("this"), target.name), target))
    body = field("body")
    if body and body.type == "statement_block":
        statements += _block(body).statements
    else:
        statements.append(tree.Jump("return", convert(body)))
    role: Role = "static" if source.type == "arrow_function" else "plain"
    if any(child.type == "get" for child in source.children):
        role = "getter"
    function = tree.Lambda(parameters, Block(statements), role)
    if any(child.type == "*" for child in source.children):
        function.pace = "generator"
    elif any(child.type == "async" for child in source.children):
        function.pace = "async"
    return function


def _expression(source: Source) -> Node | None:
    field = source.child_by_field_name
    match source.type:
        case "member_expression":
            return Attribute(_part(source, "object"), spelling(field("property")))
        case "call_expression" | "new_expression":
            return _call(source)
        case "subscript_expression":
            return tree.Index(_part(source, "object"), _part(source, "index"))
        case "binary_expression":
            return _operation(spelling(field("operator")), _part(source, "left"), _part(source, "right"))
        case "unary_expression":
            return _unary(spelling(field("operator")), _part(source, "argument"))
        case "ternary_expression" | "if_statement":
            return tree.If(_part(source, "condition"), _part(source, "consequence"), _part(source, "alternative"))
        case "assignment_expression":
            return Assign(_part(source, "left"), _part(source, "right"))
        case "augmented_assignment_expression":
            target, sign = _part(source, "left"), spelling(field("operator")).removesuffix("=")
            return Assign(target, _operation(sign, target, _part(source, "right")))
        case "update_expression":
            return _update(source)
        case "spread_element" | "rest_pattern":
            return tree.Spread(_first(source))
        case "assignment_pattern":
            return tree.Defaulted(_part(source, "left"), _part(source, "right"))
        case "yield_expression":
            is_delegating = any(child.type == "*" for child in source.children)
            return tree.Yield(tree.Spread(_first(source)) if is_delegating else _first(source))
        case "await_expression":
            return tree.Await(_first(source))
        case "meta_property":
            return Name("import")
        case "super":
            return Builtin("super", _base(source))
    return None


def _call(source: Source) -> Node:
    field = source.child_by_field_name
    given, function = field("arguments"), field("function") or field("constructor")
    arguments = [given] if given and given.type == "template_string" else children(given)
    callee = convert(function)
    if function and function.type == "super":
        callee = Attribute(callee, "constructor")
    call = tree.Invoke(callee, [convert(argument) for argument in arguments])
    return Builtin("op-new", call) if source.type == "new_expression" else call


def _operation(sign: str, left: Node, right: Node) -> Node:
    if sign in CONNECTIVES:
        return tree.Logical(CONNECTIVES[sign], left, right)
    if sign in NEGATIONS:
        return Builtin("op-not", Builtin(NEGATIONS[sign], left, right))
    if sign == "|":  # It joins flags, whose names are wanted.
        return Builtin("op-unmodelled", left, right)
    return Builtin(sign if sign in OPERATORS else "op-number", left, right)


def _unary(sign: str, operand: Node) -> Node:
    if sign == "delete" and isinstance(operand, Attribute):
        return Builtin("op-del", operand.owner, Constant(operand.name))
    if sign == "delete" and isinstance(operand, tree.Index):
        return Builtin("op-del", operand.owner, operand.key)
    if sign == "-":
        return Builtin("-", Constant(0), operand)
    return Builtin("op-not" if sign == "!" else "op-number", operand)


def _update(source: Source) -> Node:
    """`++` and `--`. After their operand, they give its old value."""
    target = _part(source, "argument")
    step = 1 if spelling(source.child_by_field_name("operator")) == "++" else -1
    stepped = Assign(target, Builtin("-", target, Constant(-step)))
    return Builtin("-", stepped, Constant(step)) if source.children[0].is_named else stepped


def _statement(source: Source) -> Node | None:
    field = source.child_by_field_name
    match source.type:
        case "variable_declarator":
            is_var = source.parent is not None and source.parent.type == "variable_declaration"
            if is_var and not field("value"):  # It keeps the value that the name may already have.
                return Assign(_part(source, "name"), _part(source, "name"), "function")
            value = _part(source, "value") if field("value") else Constant(UNDEFINED)
            return Assign(_part(source, "name"), value, "function" if is_var else "block")
        case "statement_block":
            has_own_names = any(child.type == "lexical_declaration" for child in source.named_children)
            return tree.Scoped(_block(source)) if has_own_names else _block(source)
        case "function_declaration" | "generator_function_declaration":
            return Assign(_part(source, "name"), _function(source), "function")
        case "for_in_statement":
            return _for_each(source)
        case "for_statement":
            test = field("condition")
            condition = convert(test) if test and test.type != "empty_statement" else Constant(True)
            loop = tree.While(condition, _round_of(source), _part(source, "increment"))
            return tree.Scoped(Block([_part(source, "initializer"), loop]))
        case "while_statement":
            return tree.While(_part(source, "condition"), _part(source, "body"))
        case "do_statement":
            leave_unless = tree.If(_part(source, "condition"), NOTHING, tree.Jump("break"))
            return tree.While(Constant(True), _part(source, "body"), leave_unless)
        case "switch_statement":
            # Each case may run, and may fall through to the next. A loop of one round gives `break` its meaning.
            cases = [tree.Maybe(_block(case)) for case in children(field("body"))]
            return tree.For(NOTHING, tree.ListOf([_part(source, "value")]), Block(cases), "block")
        case "labeled_statement":
            return tree.Try([_part(source, "body")], [NOTHING], NOTHING)
        case "try_statement":
            handlers = [_handler(handler)] if (handler := field("handler")) else []
            return tree.Try(_block(field("body")).statements, handlers, _part(source, "finalizer"))
        case "import_statement":
            module = Builtin("require", _part(source, "source"))
            return Block([module, *_imports(source, module)])
        case kind if kind in JUMPS:
            return _jump(source)
        case kind if kind in CLASSES:
            return _class(source)
    return None


def _round_of(loop: Source) -> Node:
    """The body of a counting loop. A function made in it keeps that round's value of what the loop's `let` declares."""
    body, start = loop.child_by_field_name("body"), loop.child_by_field_name("initializer")
    if not body or not start or start.type != "lexical_declaration" or not mentions(spelling(body), "=> function"):
        return convert(body)
    names = {spelling(one.child_by_field_name("name")) for one in children(start)}
    parts = [body]
    for part in parts:
        parts += part.named_children
        if "assignment" in part.type or part.type == "update_expression":  # A copy would lose the change.
            names.discard(spelling(part.named_children[0]))
    copies = [Assign(Name(name), Name(name), "block") for name in sorted(names) if name.isidentifier()]
    return tree.Scoped(Block([*copies, convert(body)]))


def _jump(source: Source) -> Node:
    if source.child_by_field_name("label"):  # It may skip anything up to the end of the labelled statement.
        return tree.Maybe(tree.Jump("raise"))
    return tree.Jump(JUMPS[source.type], _first(source) if children(source) else Constant(UNDEFINED))


def _for_each(source: Source) -> Node:
    items = _part(source, "right")
    if spelling(source.child_by_field_name("operator")) == "in":
        items = Builtin("keys", items)
    reaches: dict[str, Reach] = {"let": "block", "const": "block", "var": "function"}
    reach = reaches.get(spelling(source.child_by_field_name("kind")), "nearest")
    return tree.For(_part(source, "left"), items, _part(source, "body"), reach)


def _handler(source: Source) -> Node:
    return tree.Scoped(Block([Assign(_part(source, "parameter"), Constant(COMPUTED), "block"), _part(source, "body")]))


def _class(source: Source) -> Node:
    members: list[Node] = []
    fields: list[Node] = []
    for child in children(source.child_by_field_name("body")):
        entry = _member(child)
        if not isinstance(entry.key, Constant) or not isinstance(entry.key.value, str):
            members.append(entry.value)
        elif child.type == "method_definition" or any(part.type == "static" for part in child.children):
            members.append(Assign(Name(entry.key.value), entry.value, "block"))
        else:
            fields.append(Assign(Attribute(Name("this"), entry.key.value), entry.value))
    # Each class has its own name for this, so that those of its bases are called too.
    members.append(Assign(Name(f"{tree.FIELDS}{source.start_byte}"), tree.Lambda([], Block(fields)), "block"))
    name = Name(spelling(source.child_by_field_name("name")))
    return Assign(name, tree.ClassOf([_base(source)], Block(members)), "block")


def _base(source: Source | None) -> Node:
    """What the class around this place extends."""
    while source and source.type not in CLASSES:
        source = source.parent
    clauses = [clause for one in children(source) if one.type == "class_heritage" for clause in children(one)]
    return _first(clauses[0]) if clauses and clauses[0].type == "extends_clause" else NOTHING


def _imports(source: Source, module: Node) -> list[Node]:
    if source.type == "import_specifier":
        name = source.child_by_field_name("name")
        target = convert(source.child_by_field_name("alias") or name)
        return [Assign(target, Attribute(module, spelling(name)), "function")]
    if source.type == "identifier":
        is_default = source.parent is not None and source.parent.type == "import_clause"
        return [Assign(convert(source), Builtin("op-default", module) if is_default else module, "function")]
    return [node for child in children(source) for node in _imports(child, module)]
