"""Follows code without running it. A node is a tuple: the name of a method here, then that method's arguments."""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, SECRET, SOCKET, is_known, labels, unknown
from safeshell.languages.model.objects import (
    COMPUTED,
    CONSTANTS,
    LIBRARY,
    MAX_CHOICES,
    NOTHING,
    PRESENT,
    Absent,
    Arguments,
    Bound,
    Either,
    Environment,
    Foreign,
    Function,
    Handle,
    Yielded,
    either,
    is_exact,
    items_of,
    mentions,
    text_of,
    truth,
    vague,
)
from safeshell.world.effects import Print, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.model.objects import Builtin, Node, Parse, Value
    from safeshell.world.call import Call
    from safeshell.world.effects import Effect, Start

EXACT_STEPS = 60_000  # After these, a loop goes round once and a function is called once, with values unknown.
LEFT_OUT = unknown("an argument that is left out", DECODED)
TAKE_A_TUPLE = ("apply", "apply_async", "Timer", "Thread", "Process", "start_new_thread", "enter", "enterabs")
TAKE_KEYWORDS = ("callback", "submit", "register", "to_thread", "addCleanup", "finalize")
JUMPS = ("", "continue", "break", "return", "raise", "exit")  # from the nearest to the farthest
RISKS = "remove unlink rmtree rm( rm_ rmSync rmdir 'rm \"rm rimraf delete trunc rename move exec eval system subprocess"


class Machine:
    def __init__(self, language: str, parse: Parse, code: str, call: Call) -> None:
        self.language, self.parse, self.call, self.cwd, self.script = language, parse, call, call.cwd, call.script
        self.effects: list[Effect] = []
        self.main: dict[str, Value] = {}  # the code's own global names
        self.scopes = [self.main]
        self.notes: dict[str, Value] = {}  # what library functions remember, and the constants that were looked up
        self.captured: dict[str, Start] = {}  # the commands whose output the code holds, by its hole
        self.is_risky = mentions(code, RISKS)  # Otherwise no file or tree is worth reading.
        self.has_more_variables = "dotenv" in code  # whether it may load variables that we don't see
        self.is_mocked = mentions(code, "mock_aws mock_s3 Stubber mockClient")  # whether its cloud is a stand-in
        self.steps, self.jump, self.spend = 0, "", call.disk.host.budget.spend
        self.returns: list[Value] = []
        self.active: list[Node] = []  # the bodies of the functions being followed
        self.spent: set[int] = set()

    @property
    def is_imported(self) -> bool:
        """Whether the code at hand is another file's."""
        return self.scopes[0] is not self.main

    def evaluate(self, node: Node) -> Value:
        value = node[1] if node[0] == "const" else getattr(self, "_" + node[0])(*node[1:])
        cost = 1
        if isinstance(value, (str, list)):
            cost += len(value) >> (8 if type(value) is str else 4)
        self.steps += cost
        self.spend("OPERATIONS", cost)
        return value

    def emit(self, effect: Effect, subject: str = "") -> None:
        """The policy can't vouch for an imported file, so an unknown `subject` is left as that file's own business."""
        if not self.is_imported or is_known(subject) or labels(subject, DOWNLOADED, SOCKET):
            self.effects.append(effect)

    def print(self, text: str, stream: int = 1) -> None:
        for hole, start in self.captured.items():
            if hole in text:
                start.capture, text = False, text.replace(hole, "")
        if self.call.wanted or labels(text, SECRET):
            self.emit(Print(text, stream))

    def find(self, name: str, table: dict[str, Builtin] = LIBRARY) -> Builtin | None:
        """Only the ends of a dotted name count, so `fs.promises.rm` is `fs.rm`."""
        root, dot, rest = name.partition(".")
        name = root + dot + rest.rpartition(".")[2]
        return table.get(f"{self.language}:{name}") or table.get(name)

    def variable(self, name: str, default: Value = None) -> Value:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return default

    def foreign(self, name: str) -> Value:
        constant = self.find(name, CONSTANTS)
        return constant(self, Arguments(name=name.rpartition(".")[2])) if constant else Foreign.named(name)

    def branch(self, follow: Callable[[Value], Value], ways: Sequence[Value]) -> Value:
        """Follows each way from the same start, and keeps what any of them may leave. None does nothing."""
        scope, before, ends, results = self.scopes[-1], dict(self.scopes[-1]), [], []
        self.steps += len(before) >> 3
        for way in ways:
            results.append(None if way is None else follow(way))
            ends.append((JUMPS.index(self.jump), dict(scope)))
            scope.update(before)
            self.jump = ""
        self.jump = JUMPS[min(jump for jump, _ in ends)]
        for name in {name for _, end in ends for name in end if end[name] is not before.get(name)}:
            values = [end[name] for jump, end in ends if name in end and jump < JUMPS.index("return")]
            scope[name] = either(values) if values else scope[name]
        return either(results)

    def is_callable(self, value: Value) -> bool:
        return isinstance(value, (Function, Bound)) or (isinstance(value, Foreign) and bool(self.find(value.name)))

    def call_later(self, function: Value, arguments: Arguments) -> None:
        """A call that may or may not happen, and that stops nothing here."""
        self.branch(lambda one: self.invoke(one, arguments), [function, None])

    def call_back(self, arguments: Sequence[Value], *given: Value) -> None:
        for value in arguments:
            if isinstance(value, (Function, Bound)):
                self.call_later(value, Arguments(given))

    def hand_over(self, arguments: Arguments, *given: Value) -> None:
        """A function passed to unknown code gets the arguments that come with it, as in `submit(rmtree, path)`."""
        named = arguments.named
        values = [*arguments, *named.values()]
        for index, function in enumerate(values):
            if not self.is_callable(function):
                continue
            rest = [value for value in arguments[index + 1 :] if not self.is_callable(value)]
            packed = named.get("args", named.get("argument"))
            if packed is None and arguments.name in TAKE_A_TUPLE and rest:
                packed = rest[0]
            keywords = named.get("kwargs", named.get("kwds", named if index < len(arguments) else {}))
            passed = Arguments(rest if packed is None else items_of(packed), keywords if type(keywords) is dict else {})
            if passed or (passed.named and (keywords is not named or arguments.name in TAKE_KEYWORDS)):
                self.call_later(function, passed)
            else:
                self.call_back([function], *given)

    def invoke(self, target: Value, arguments: Arguments, this: Value = None) -> Value:
        if isinstance(target, Foreign):
            return self._library(target, arguments)
        if isinstance(target, Function):
            return self._enter(target, arguments, this)
        if isinstance(target, Bound):
            whole = Arguments(target.arguments + arguments, target.arguments.named | arguments.named)
            return self.invoke(target.function, whole, target.this)
        if isinstance(target, dict):
            return self._instance(target, arguments)
        if isinstance(target, Either):
            return self.branch(lambda one: self.invoke(one, Arguments(arguments, arguments.named), this), target)
        if isinstance(target, Handle):  # Perl's `print FILE …`
            target.sink(text_of(arguments))
            return ""
        self._unknown_call(arguments)
        return vague(target)

    def _instance(self, members: dict[str, Value], arguments: Arguments) -> Value:
        instance = dict(members)
        if constructor := members.get("__init__") or members.get("constructor"):
            self.invoke(constructor, arguments, instance)
        else:  # as for a dataclass
            fields = [name for name, value in members.items() if is_known(name) and not isinstance(value, Function)]
            instance.update(zip(fields, arguments, strict=False), **arguments.named)
            self.invoke(members.get("__post_init__"), Arguments(), instance)
        return instance

    def _library(self, target: Foreign, arguments: Arguments) -> Value:
        """Tries the function of that name, or else the method; then what is known of its whole package."""
        owner, _, arguments.name = target.name.rpartition(".")
        arguments.dotted = target.name
        result = NotImplemented
        if function := self.find(target.name) or self.find(f"{self.notes.get('*')}.{target.name}"):
            result = self._apply(function, arguments)
        elif "." in target.name and (method := self.find("." + arguments.name)):
            receiver = [Foreign.named(owner)] if owner else []
            result = self._apply(method, Arguments(receiver + arguments, arguments.named, arguments.name))
        if result is not NotImplemented:
            return result
        if package := LIBRARY.get(owner.partition(".")[0] + ".*"):
            package(self, arguments)
        self._unknown_call(arguments)
        return target

    def _unknown_call(self, arguments: Arguments) -> None:
        """A library that we don't know uses a secret and doesn't hand it back, but it may fill a file or call back."""
        for handle in arguments:
            if isinstance(handle, Handle):
                handle.sink(vague([value for value in arguments if value is not handle]))
        self.hand_over(arguments, COMPUTED, COMPUTED, COMPUTED)

    def _apply(self, function: Builtin, arguments: Arguments) -> Value:
        """Calls a function of the library once for each choice among its arguments."""
        if Either not in map(type, arguments):
            return function(self, arguments)
        rows: list[list[Value]] = [[]]
        for value in arguments:
            if isinstance(value, Either) and len(rows) * len(value) <= 2 * MAX_CHOICES:
                rows = [[*row, one] for row in rows for one in value]
            else:
                for row in rows:
                    row.append(value)
        results = []
        for row in rows:
            arguments[:] = row
            results.append(function(self, arguments))
        if len(rows) == 1:
            return results[0]
        return either([COMPUTED if result is NotImplemented else result for result in results])

    def _enter(self, function: Function, arguments: Arguments, this: Value) -> Value:
        depth = sum(body is function.body for body in self.active)
        if depth > 1 or id(function.body) in self.spent:
            return vague(arguments)
        if self.steps > EXACT_STEPS:
            self.spent.add(id(function.body))
            arguments = Arguments([vague([value]) for value in arguments], arguments.named)
        outer = self.scopes, self.returns
        scope = {} if this is None else {"this": this}
        self.scopes, self.returns = [*function.scopes, scope], []
        self.active.append(function.body)
        self._take(function.parameters, arguments, this)
        last = self.evaluate(function.body)
        results = self.returns if self.jump else [*self.returns, last]
        self.active.pop()
        self.scopes, self.returns = outer
        self.jump = self.jump if self.jump == "exit" else ""
        return scope.get("yield") or either(results or [COMPUTED])

    def _take(self, parameters: Sequence[Node], arguments: Arguments, this: Value) -> None:
        """Binds a function's parameters."""
        values = list(arguments)
        for parameter in parameters:
            kind, name = parameter[1][:2] if parameter[0] == "default" else parameter[:2]
            if kind == "spread":
                self.bind(name, values, local=True)
                values = []
            elif kind == "keywords":
                self.bind(name, dict(arguments.named), local=True)
            elif name in ("self", "cls") and this is not None:
                self.bind(parameter, this, local=True)
            elif kind == "name" and name in arguments.named:
                self.bind(("name", name), arguments.named[name], local=True)
            else:
                self.bind(parameter, values.pop(0) if values else LEFT_OUT, local=True)

    def bind(self, target: Node, value: Value, local: bool = False) -> None:
        kind = target[0]
        if kind == "default":
            is_missing = value is LEFT_OUT or (self.language == "javascript" and isinstance(value, Absent | None))
            self.bind(target[1], self.evaluate(target[2]) if is_missing else value, local)
        elif kind in ("name", "word"):
            holders = [] if local else [scope for scope in self.scopes if target[1] in scope]
            (holders or self.scopes)[-1][target[1]] = value
        elif kind == "list":
            for index, inner in enumerate(target[1]):
                key, inner = (slice(index, None), inner[1]) if inner[0] == "spread" else (index, inner)
                self.bind(inner, self._index(("const", value), ("const", key)), local)
        elif kind == "dict":
            is_plain = isinstance(value, dict) and not isinstance(value, Environment) and is_exact(list(value))
            for key, inner in target[1]:
                if key and is_plain and text_of(key[1]) not in value:
                    self.bind(inner, LEFT_OUT, local)
                else:
                    self.bind(inner, self._attribute(("const", value), text_of(key[1])) if key else value, local)
        elif kind in ("attribute", "index"):
            owner, key = self.evaluate(target[1]), target[2] if kind == "attribute" else self.evaluate(target[2])
            if isinstance(owner, dict):
                owner[text_of(key)] = value
            elif isinstance(owner, list):
                owner.append(value)
        elif kind == "call":  # A call that can be assigned to, as awk's `$1`, takes the value as one more argument.
            self._call(target[1], [*target[2], ("const", value)], {})

    def _name(self, name: str) -> Value:
        if not is_known(name):
            if labels(name, DOWNLOADED, SOCKET):
                self.emit(Unread(name))
            return name
        value = self.variable(name, NotImplemented)
        return self.foreign(name) if value is NotImplemented else value

    def _word(self, name: str) -> Value:
        """A name that is a call if it is a function's, as in Perl and Ruby."""
        value = self._name(name)
        return self.invoke(value, Arguments()) if isinstance(value, Function | Foreign) and name.islower() else value

    def _attribute(self, node: Node, name: str) -> Value:
        owner = self.evaluate(node)
        if isinstance(owner, Foreign):
            return self.foreign(f"{owner.name}.{name}")
        if isinstance(owner, dict) and isinstance(method := owner.get(name), Function):
            return self.invoke(method, Arguments(), owner) if method.is_getter else Bound(method, Arguments(), owner)
        found = None if isinstance(owner, dict) else self.find("." + name, CONSTANTS)
        return self._apply(found or LIBRARY["[]"], Arguments([owner, name], name=name))

    def _index(self, owner: Node, key: Node) -> Value:
        return self._apply(LIBRARY["[]"], Arguments([self.evaluate(owner), self.evaluate(key)]))

    def _call(self, callee: Node, nodes: list[Node], named: dict[str, Node]) -> Value:
        name = callee[2] if callee[0] == "attribute" else ""
        owner = self.evaluate(callee[1] if name else callee)
        arguments = Arguments(self._list(nodes), {key: self.evaluate(node) for key, node in named.items()}, name)
        if isinstance(arguments.named.get("**"), dict):
            arguments.named |= arguments.named.pop("**")
        if not name:
            return self.invoke(owner, arguments)
        if isinstance(owner, Foreign):
            return self.invoke(self.foreign(f"{owner.name}.{name}"), arguments)
        if isinstance(owner, dict) and isinstance(owner.get(name), Function | Bound | Foreign | dict):
            return self.invoke(owner[name], arguments, owner)
        return self._method(owner, arguments)

    def _method(self, owner: Value, arguments: Arguments) -> Value:
        """Calls a method that the code didn't define."""
        if method := self.find("." + arguments.name):
            result = self._apply(method, Arguments([owner, *arguments], arguments.named, arguments.name))
            if result is not NotImplemented:
                return result
        self.hand_over(arguments, owner if isinstance(owner, str) else vague(owner))
        return vague([value for value in owner.values() if isinstance(value, str)] if type(owner) is dict else owner)

    def _list(self, nodes: list[Node]) -> list[Value]:
        values = []
        for node in nodes:
            if node[0] == "spread":
                values += self._spread(node[1])
            else:
                values.append(self.evaluate(node))
        return values

    def _spread(self, node: Node) -> list[Value]:
        return items_of(self.evaluate(node))

    def _dict(self, pairs: list[tuple[Node | None, Node]]) -> Value:
        """A pair without a key is spread."""
        found: dict[str, Value] = {}
        for key, node in pairs:
            value = self.evaluate(node)
            if key:
                found[text_of(self.evaluate(key))] = value
            else:
                found |= value if isinstance(value, dict) else {COMPUTED: value}
        return found

    def _set(self, target: Node, node: Node, local: bool = False) -> Value:
        self.bind(target, value := self.evaluate(node), local)
        return value

    def _default(self, target: Node, default: Node) -> Value:
        """Only code with a syntax error has one of these outside a pattern."""
        return self.evaluate(default)

    def _function(self, parameters: list[Node], body: Node, is_getter: bool = False) -> Value:
        return Function(parameters, body, self.scopes, is_getter)

    def _yield(self, node: Node) -> Value:
        values = self._list([node])
        yielded = self.scopes[-1].setdefault("yield", Yielded())
        if isinstance(yielded, Yielded):
            yielded += values
            yielded.cwd = self.cwd
        return COMPUTED

    def _with(self, target: Node, node: Node, body: Node) -> Value:
        manager, cwd = self.evaluate(node), self.cwd
        self.bind(target, LIBRARY[".enter_context"](self, Arguments([manager])), local=True)
        self.evaluate(body)
        if isinstance(manager, Yielded):
            self.cwd = cwd
        elif isinstance(manager, dict):
            jump, self.jump = self.jump, ""
            self.invoke(manager.get("__exit__") or manager.get("__aexit__"), Arguments(), manager)
            self.jump = self.jump or jump

    def _block(self, nodes: list[Node]) -> Value:
        value = None
        for node in nodes:
            if not self.jump:
                value = self.evaluate(node)
        return value

    def _other(self, nodes: list[Node]) -> Value:
        """Something that we don't model, made of these parts."""
        return vague(self._list(nodes))

    def _if(self, condition: Node, then: Node, otherwise: Node = NOTHING) -> Value:
        holds = truth(self.evaluate(condition))
        if holds is None:
            return self.branch(self.evaluate, [then, otherwise])
        return self.evaluate(then if holds else otherwise)

    def _and(self, left: Node, right: Node) -> Value:
        value = self.evaluate(left)
        return self._if(("const", value), right, ("const", truth(value) is False and value))

    def _or(self, left: Node, right: Node) -> Value:
        first = ("const", self.evaluate(left))
        return self._if(first, first, right)

    def _maybe(self, *nodes: Node) -> Value:
        """One of these, or none: a handler, a case, or the body of a loop whose rounds we can't count."""
        self.branch(self.evaluate, [None, *nodes])

    def _try(self, body: Node, handlers: list[Node], final: Node) -> Value:
        if self.evaluate(body) is PRESENT and len(body[1]) == 1:  # It only asks about a file, and can't fail.
            handlers = []
        jump, self.jump = self.jump, ""
        self._block([("maybe", *handlers), final])
        self.jump = self.jump or ("" if handlers else jump)

    def _for(self, target: Node, source: Node, body: Node) -> Value:
        def one_round(item: Value) -> Value:
            self.bind(target, item, local=True)
            return self.evaluate(body)

        return self.loop(self.evaluate(source), one_round)

    def loop(self, source: Value, body: Callable[[Value], Value]) -> list[Value]:
        """Gives the values of the rounds that ran to their end."""
        results, items = [], items_of(source)
        for index, item in enumerate(items):
            is_last = self.steps > EXACT_STEPS
            item = vague(items[index:]) if is_last else item
            if isinstance(item, str) and not is_known(item):  # It stands for any number of rounds.
                result = self.branch(body, [item, None])
                result = either([one for one in result if one is not None]) if isinstance(result, Either) else result
            else:
                result = body(item)
            jump, self.jump = self.jump, "" if self.jump in ("continue", "break") else self.jump
            if not jump and result is not None:
                results.append(result)
            if is_last or jump not in ("", "continue"):
                break
        return results

    def _jump(self, kind: str, node: Node = NOTHING) -> Value:
        value = self.evaluate(node)
        if kind == "return":
            self.returns.append(value)
        self.jump = self.jump or kind
