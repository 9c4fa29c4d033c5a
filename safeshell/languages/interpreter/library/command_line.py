"""Python's `argparse`, which tells a script's `--dry-run` from its real run. Only plain options get a value."""

from __future__ import annotations

from safeshell.base.options import Grammar, Options
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.values import COMPUTED, Class, Foreign, Instance, either

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


PLAIN_KEYWORDS = {"action", "default", "dest", "help", "metavar", "required", "choices", "nargs", "type"}
TEXT_TYPES = ("str", "pathlib.Path")


@acts("argparse.add_argument|set_defaults|add_subparsers")
def declare(machine: Machine, arguments: Arguments) -> Value:
    machine.notes.declared_options.append(arguments)
    return Foreign(arguments.dotted)


@acts("argparse.parse_args")
def parse(machine: Machine, arguments: Arguments) -> Value:
    declarations = machine.notes.declared_options
    declared = [one for one in declarations if one.name == "add_argument" and one.words()]
    spec = [_spelling(one) for one in declared if one.text(0).startswith("-")]
    own_words = arguments.get(0, "args")
    given = Options()
    given.read(Grammar(" ".join(spec), "prefixes"), machine.call.args if own_words is None else arguments.words())
    if "-h" in given.unlisted or "--help" in given.unlisted:
        machine.jump = "exit"
    # Subcommands, and options that take several words, change which word is whose.
    has_subcommands = any(one.name == "add_subparsers" for one in declarations)
    takes_many = any("nargs" in one.named and given.has(one.text(0)) for one in declared if one.text(0).startswith("-"))
    namespace = Instance(Class())
    for one in declared:
        name = next((word for word in one.words() if word.startswith("--")), one.text(0))
        is_operand = not name.startswith("-")
        value = _operand(one, given) if is_operand else _option(one, given)
        if not _is_plain(one) or (is_operand and (has_subcommands or takes_many)):
            value = either([value, COMPUTED])
        key = one.option_text("dest") or name.lstrip("-").replace("-", "_")
        namespace[key] = either([namespace.get(key, value), value])
    for one in declarations:
        if one.name == "set_defaults":
            namespace.update({key: either([namespace.get(key, value), value]) for key, value in one.named.items()})
    return namespace


def _spelling(declaration: Arguments) -> str:
    takes_value = declaration.option_text("action") in ("", "store", "append", "extend")
    return "|".join(declaration.words()) + ("=" if takes_value else "")


def _is_plain(declaration: Arguments) -> bool:
    kind = declaration.named.get("type", Foreign("str"))
    return isinstance(kind, Foreign) and kind.name in TEXT_TYPES and PLAIN_KEYWORDS.issuperset(declaration.named)


def _option(declaration: Arguments, given: Options) -> Value:
    name, action = declaration.text(0), declaration.option_text("action")
    if action in ("store_true", "store_false"):
        is_true = action == "store_true"
        return is_true if given.has(name) else declaration.option("default", default=not is_true)
    if action not in ("", "store") or "nargs" in declaration.named:
        return COMPUTED
    return given.value(name) if given.has(name) else declaration.option("default")


def _operand(declaration: Arguments, given: Options) -> Value:
    count = declaration.option("nargs")
    if count in (None, "?"):
        return given.operands.pop(0) if given.operands else declaration.option("default")
    if count not in ("*", "+"):
        return COMPUTED
    rest: list[Value] = [*given.operands]
    return rest or declaration.option("default", default=[])
