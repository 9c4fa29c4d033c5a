"""Every spelling that code asks about is listed in a grammar that read the words, so that a typo isn't silently false.

The source is read, not run, so this covers paths that no case reaches. Each grammar is followed from where it is
registered or made, through variables, arguments, results and attributes, to each `has`, `value`, `values` and `last`.
Where programs share code, one of their grammars must list the spelling. Where no grammar can be followed to the
question, as when the policy looks at a finished call, any grammar of the project will do.
"""

import ast
import importlib
import inspect
import pkgutil
import re
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, ModuleType

import pytest

import safeshell
from safeshell import programs
from safeshell.base.options import Grammar, grammar_of

QUESTIONS = ("has", "value", "values", "last")
KEEP_MEMBERS = ("zip", "enumerate", "sorted", "reversed", "list", "tuple", "set", "frozenset")
UNIVERSAL = "--help"  # Every program is taken to know it.
SPELLING = re.compile(r"-\S*[^\s-]")
NOTHING = frozenset()


@dataclass(frozen=True)
class Read:
    """A grammar, or the options that it has read."""

    spec: str


class Known:
    """Any other object that exists before a call is judged: a function, a module, a table or a row of one."""

    def __init__(self, thing):
        self.thing = thing

    def __hash__(self):
        return id(self.thing)

    def __eq__(self, other):
        return isinstance(other, Known) and other.thing is self.thing


@dataclass(frozen=True, order=True)
class Question:
    module: str
    line: int
    spelling: str


def possibilities(thing):
    """What we track of an object. A sequence stands for its members, so indexing and unpacking need no rule."""
    if isinstance(thing, str):
        return frozenset([thing] if thing.lstrip().startswith("-") or thing in ("", " ") else [])
    if isinstance(thing, Grammar):
        return frozenset([Read(thing.spec)])
    if isinstance(thing, tuple) and hasattr(thing, "_fields"):
        return frozenset([Known(thing)])
    if isinstance(thing, tuple | list | set | frozenset):
        return union(map(possibilities, thing))
    return NOTHING if isinstance(thing, int | float | None) else frozenset([Known(thing)])


def union(sets):
    return NOTHING.union(*sets)


def only(kind, values):
    return [value for value in values if isinstance(value, kind)]


def things(kind, values):
    return only(kind, [known.thing for known in only(Known, values)])


def grammars(specs):
    return frozenset(map(Read, only(str, specs)))


def joined(left, right):
    """What `+` gives. Specs meet at a blank; other things are taken for sequences, whose members stay."""
    specs = [
        first + second
        for first in only(str, left)
        for second in only(str, right)
        if not first[-1:].strip() or not second[:1].strip()
    ]
    return frozenset(specs) or left | right


class Survey:
    """Finds each question in the modules, with the specs of the grammars that may answer it."""

    def __init__(self, modules, registered):
        self.questions = defaultdict(set)
        self.specs = {grammar.spec for grammar, _ in registered}
        self.attributes = defaultdict(frozenset)  # what a module stores under each attribute name
        self.results = {}
        self.entered = set()  # A recursive call isn't followed.
        self.trees = {module: ast.parse(Path(module.__file__).read_text()) for module in modules}
        self.definitions = {
            (module.__file__, min([node.lineno, *[one.lineno for one in node.decorator_list]])): (module, node)
            for module, tree in self.trees.items()
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef)
        }
        for _round in ("to learn what attributes hold", "to use that"):
            self.results.clear()
            for grammar, description in registered:
                self.call(description, [possibilities(grammar)], {})
            for module, tree in self.trees.items():
                Scope(self, module, {}).run(tree.body)

    def call(self, function, args, keywords):
        """What a function of these modules may return."""
        if isinstance(function, type):
            self.call(function.__init__, [NOTHING, *args], keywords)
        if not isinstance(function, FunctionType):
            return NOTHING
        place = (function.__code__.co_filename, function.__code__.co_firstlineno)
        if place not in self.definitions:
            return NOTHING
        makes_options = any(name in str(function.__annotations__.get("return")) for name in ("Options", "Call"))
        if not makes_options and not only(Read | str, union([*args, *keywords.values()]) - {""}):
            return NOTHING  # There is nothing to follow into it, and it is entered where it is defined.
        cells = inspect.getclosurevars(function).nonlocals if function.__closure__ else {}
        enclosed = {name: possibilities(thing) for name, thing in cells.items()}
        return self.enter(*self.definitions[place], args, enclosed | keywords)

    def enter(self, module, node, args, names):
        parameters = [parameter.arg for parameter in node.args.posonlyargs + node.args.args]
        bound = names | dict(zip(parameters, args, strict=False))
        if node.args.vararg:
            bound[node.args.vararg.arg] = union(args[len(parameters) :])
        key = (node, frozenset(item for item in bound.items() if item[1]))
        if key not in self.results and node not in self.entered:
            self.entered.add(node)
            scope = Scope(self, module, {})
            defaults = dict(zip(reversed(parameters), map(scope.value, reversed(node.args.defaults)), strict=False))
            scope.names = dict.fromkeys(parameters, NOTHING) | defaults | bound
            scope.run(node.body)
            self.results[key] = scope.returned
            self.entered.remove(node)
        return self.results.get(key, NOTHING)

    def unlisted(self):
        return [
            question
            for question, specs in sorted(self.questions.items())
            if question.spelling != UNIVERSAL
            and not any(question.spelling in grammar_of(spec).table for spec in specs or self.specs)
        ]


class Scope:
    """Goes through a body once, and keeps what each variable may hold."""

    def __init__(self, survey, module, names):
        self.survey = survey
        self.module = module
        self.names = names
        self.returned = NOTHING

    def run(self, statements):
        for statement in statements:
            self.statement(statement)

    def branch(self, statements):
        """Runs statements that may be skipped."""
        before = dict(self.names)
        self.run(statements)
        for name, values in before.items():
            self.names[name] |= values

    def statement(self, node):
        match node:
            case ast.FunctionDef():
                self.define(node)
            case ast.ClassDef():
                Scope(self.survey, self.module, {}).run(node.body)
            case ast.ImportFrom() if node.module in sys.modules:
                for alias in node.names:
                    imported = getattr(sys.modules[node.module], alias.name, None)
                    self.names[alias.asname or alias.name] = possibilities(imported)
            case ast.Assign():
                values = self.value(node.value)
                for target in node.targets:
                    self.assign(target, values)
            case ast.AnnAssign() if node.value:
                self.assign(node.target, self.value(node.value))
            case ast.AugAssign():
                self.assign(node.target, joined(self.value(node.target), self.value(node.value)))
            case ast.Return() if node.value:
                self.returned |= self.value(node.value)
            case _:
                if isinstance(node, ast.For):
                    self.assign(node.target, self.members(node.iter))
                for _field, part in ast.iter_fields(node):
                    if isinstance(part, list):
                        self.branch(only(ast.AST, part))
                    elif isinstance(part, ast.AST):
                        self.value(part)
                if isinstance(node, ast.expr):
                    self.value(node)

    def define(self, node):
        """A function is entered even if nothing is seen to call it; with the grammar of a decorator, if it has one."""
        first = union(map(self.grammars_of_decorator, only(ast.Call, node.decorator_list)))
        is_nested = node.col_offset > 0
        outer = self.names if is_nested else {}
        enclosed = {name: values for name, values in outer.items() if name not in [one.arg for one in node.args.args]}
        self.survey.enter(self.module, node, [first], enclosed)

    def grammars_of_decorator(self, node):
        """A decorator hands over a grammar as one of its arguments, or as text in the one named `spec`."""
        args = [self.value(arg) for arg in node.args]
        keywords = {keyword.arg: self.value(keyword.value) for keyword in node.keywords}
        found = frozenset(only(Read, union([*args, *keywords.values()])))
        for decorator in things(FunctionType, self.value(node.func)):
            bound = inspect.signature(decorator).bind_partial(*args, **keywords)
            if "spec" in bound.signature.parameters:
                found |= grammars(bound.arguments.get("spec", [""]))
        return self.noted(found)

    def noted(self, reads):
        self.survey.specs.update(read.spec for read in reads)
        return reads

    def assign(self, target, values):
        match target:
            case ast.Name():
                self.names[target.id] = values
            case ast.Attribute():
                self.survey.attributes[self.module, target.attr] |= frozenset(only(Read, values))
            case ast.Starred():
                self.assign(target.value, values)
            case ast.Tuple() | ast.List():  # Which part holds a function isn't known, so none is followed.
                for part in target.elts:
                    self.assign(part, values - {Known(one) for one in things(FunctionType, values)})

    def members(self, node):
        values = self.value(node)
        return values | union(possibilities(list(table)) for table in things(dict, values))

    def value(self, node):
        match node:
            case ast.Constant():
                return possibilities(node.value)
            case ast.Name():
                return self.names[node.id] if node.id in self.names else possibilities(vars(self.module).get(node.id))
            case ast.Attribute():
                return self.attribute(self.value(node.value), node.attr)
            case ast.Call():
                return self.call(node)
            case ast.BinOp():
                return joined(self.value(node.left), self.value(node.right))
            case ast.JoinedStr():
                return self.formatted(node)
            case ast.NamedExpr():
                self.assign(node.target, self.value(node.value))
                return self.names[node.target.id]
            case ast.Subscript():
                self.value(node.slice)
                return self.entries(self.value(node.value))
            case ast.IfExp():
                self.value(node.test)
                return self.value(node.body) | self.value(node.orelse)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                inner = Scope(self.survey, self.module, dict(self.names))
                for clause in node.generators:
                    inner.assign(clause.target, inner.members(clause.iter))
                    inner.run(clause.ifs)
                return union(map(inner.value, only(ast.expr, ast.iter_child_nodes(node))))
            case ast.Lambda():
                parameters = dict.fromkeys([parameter.arg for parameter in node.args.args], NOTHING)
                Scope(self.survey, self.module, self.names | parameters).value(node.body)
                return NOTHING
        parts = union(map(self.value, ast.iter_child_nodes(node)))
        return NOTHING if isinstance(node, ast.Compare | ast.UnaryOp) else parts

    def formatted(self, node):
        """An f-string, if all its fields are known."""
        texts = frozenset([""])
        for part in node.values:
            values = frozenset([part.value]) if isinstance(part, ast.Constant) else self.value(part.value)
            texts = joined(texts, values) if texts and values else NOTHING
        return union(map(possibilities, only(str, texts)))

    def entries(self, values):
        tables = things(dict, values)
        return union(possibilities(list(table.values())) for table in tables) if tables else values

    def attribute(self, owners, name):
        if name == "grammar":
            return frozenset(only(Read, owners))
        stored = self.survey.attributes[self.module, name]
        return stored | union(possibilities(getattr(owner, name, None)) for owner in things(object, owners))

    def call(self, node):
        args = [self.value(arg) for arg in node.args]
        keywords = {keyword.arg: self.value(keyword.value) for keyword in node.keywords}
        if isinstance(node.func, ast.Attribute) and not things(ModuleType, self.value(node.func.value)):
            return self.method(node, self.value(node.func.value), args, keywords)
        if ast.unparse(node.func) in KEEP_MEMBERS:
            return union(args)
        functions = things(object, self.value(node.func))
        if any(function is Grammar or function is grammar_of for function in functions):
            return self.noted(grammars(args[0] if args else keywords.get("spec", [""])))
        return union(self.survey.call(function, args, keywords) for function in functions)

    def method(self, node, owners, args, keywords):
        name = node.func.attr
        if name in QUESTIONS and args:
            self.ask(node, owners)
        elif name == "sub":
            return self.noted(grammars(args[1] if len(args) > 1 else keywords.get("spec", [""])))
        elif name == "read" and len(args) > 1:
            if only(Read, args[0]) or only(Read, owners):
                self.assign(node.func.value, frozenset(only(Read, args[0])))
        elif name in ("get", "values"):
            return self.entries(owners) | union(args[1:])
        elif name == "items":
            return self.entries(owners) | self.members(node.func.value)
        elif name == "split" and only(ast.Constant, node.args) == node.args:
            return possibilities([text.split(*[arg.value for arg in node.args]) for text in only(str, owners)])
        elif name == "join" and owners == {" "}:
            return frozenset([" ".join(sorted(only(str, args[0])))]) - {""}
        else:  # The object's class isn't known, so any method of that name in this module may be meant.
            classes = only(type, vars(self.module).values())
            methods = [vars(one)[name] for one in classes if name in vars(one)]
            return union(self.survey.call(method, [NOTHING, *args], keywords) for method in methods)
        return NOTHING

    def ask(self, node, owners):
        specs = {read.spec for read in only(Read, owners)}
        for arg in node.args[:1] if node.func.attr == "value" else node.args:  # The second of `value` is a default.
            if specs and isinstance(arg, ast.Constant):
                spellings = [arg.value]  # even one that lacks its dash
            else:  # Other classes have methods of these names, and other strings may have got mixed in.
                spellings = [text for text in only(str, self.value(arg)) if SPELLING.fullmatch(text)]
            for spelling in spellings:
                self.survey.questions[Question(self.module.__name__, node.lineno, spelling)] |= specs


@pytest.fixture(scope="module")
def survey():
    names = [module.name for module in pkgutil.walk_packages(safeshell.__path__, "safeshell.")]
    scripts = ("safeshell.__main__", "safeshell.agents.launch")  # Importing one would run it.
    names = [name for name in names if name not in scripts and not name.startswith("safeshell.system.windows")]
    modules = [importlib.import_module(name) for name in names]
    return Survey(modules, list(programs.PROGRAMS.values()))


def test_every_option_that_is_asked_about_is_listed(survey):
    assert [f"{one.module}:{one.line} asks about {one.spelling}" for one in survey.unlisted()] == []


def test_no_question_in_the_source_is_overlooked(survey):
    seen = {(question.module, question.line) for question in survey.questions}
    for module, tree in survey.trees.items():
        for call in only(ast.Call, ast.walk(tree)):
            is_question = isinstance(call.func, ast.Attribute) and call.func.attr in QUESTIONS
            if is_question and any(SPELLING.fullmatch(str(arg.value)) for arg in only(ast.Constant, call.args)):
                assert (module.__name__, call.lineno) in seen


def test_nearly_every_question_is_held_to_its_own_grammar(survey):
    untraced = [question for question, specs in survey.questions.items() if not specs]
    assert len(untraced) < len(survey.questions) / 10, sorted(untraced)


PRELUDE = """
from safeshell.base.options import Grammar, Options

SPEC = "-n|--dry-run"
OTHER = Grammar("--dryrun")

def command(names, spec=""):
    return lambda description: description
"""
WAYS_TO_ASK = {
    "directly": """
        @command("wipe", SPEC)
        def wipe(call):
            return call.has("NAME")""",
    "on a path that never runs": """
        @command("wipe", SPEC + " -f")
        def wipe(call):
            if call.name == "never":
                return [word for word in call.args if call.last("-f", "NAME")]""",
    "in a helper": """
        @command("wipe", SPEC)
        def wipe(call):
            return is_given(call, "NAME")
        def is_given(options, spelling):
            return options.values(spelling)""",
    "from a table": """
        FLAGS = {"NAME": "rehearse"}
        @command("wipe", SPEC)
        def wipe(call):
            return [name for flag, name in FLAGS.items() if call.has(flag)]""",
    "of a subcommand": """
        @command("wipe", "--dryrun")
        def wipe(call):
            call = call.sub(call.operands, SPEC)
            return call.value("NAME", "-")""",
    "of options that a helper read": """
        def read(spec, words):
            options = Options()
            options.read(Grammar(spec), words)
            return options
        def wipe(words):
            return read(SPEC, words).has("NAME")""",
    "through an attribute": """
        class Plan:
            def is_rehearsal(self):
                return self.call.has("NAME")
            def __init__(self, call):
                self.call = call
        @command("wipe", SPEC)
        def wipe(call):
            return Plan(call)""",
}


@pytest.fixture
def unlisted_in(tmp_path):
    def check(source):
        module = ModuleType("example")
        module.__file__ = str(tmp_path / "example.py")
        Path(module.__file__).write_text(PRELUDE + textwrap.dedent(source))
        exec(compile(Path(module.__file__).read_text(), module.__file__, "exec"), vars(module))
        return [question.spelling for question in Survey([module], []).unlisted()]

    return check


@pytest.mark.parametrize("way", WAYS_TO_ASK)
def test_a_typo_is_caught_even_if_another_grammar_lists_it(way, unlisted_in):
    assert unlisted_in(WAYS_TO_ASK[way].replace("NAME", "--dryrun")) == ["--dryrun"]
    assert unlisted_in(WAYS_TO_ASK[way].replace("NAME", "--dry-run")) == []


@pytest.mark.parametrize("typo", ["--dry", "dry-run"])
def test_a_prefix_or_a_missing_dash_is_a_typo(typo, unlisted_in):
    assert unlisted_in(WAYS_TO_ASK["directly"].replace("NAME", typo)) == [typo]


def test_a_question_with_no_known_grammar_needs_some_grammar(unlisted_in):
    assert unlisted_in("def judge(call): return call.has('--dryrun', '--dry_run')") == ["--dry_run"]
