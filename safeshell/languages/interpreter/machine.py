"""The state of one run of some code, and what each kind of node does to it."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, NAME, SECRET, SOCKET, fill, is_known, labels
from safeshell.languages.interpreter import access, binding, calling, control, library, tree
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.memory import ITEMS_PER_STEP, Memory
from safeshell.languages.interpreter.values import (
    COMPUTED,
    RANDOM,
    Fixed,
    Foreign,
    Function,
    Handle,
    Instance,
    Scope,
    Unplaced,
    Yielded,
    contents,
    hedged,
    items_of,
    mentions,
    outgoing,
    text_of,
    truth,
    vague,
)
from safeshell.world.effects import Print, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.later import Pending, Watch
    from safeshell.languages.interpreter.tree import JumpKind, Language, Node, Parse
    from safeshell.languages.interpreter.values import Environment, Value
    from safeshell.world.call import Call
    from safeshell.world.effects import Copy, Effect, Start, Write

EXACT_STEPS = 60_000  # After these, a loop goes round once and a function is called once, with values unknown.
# A script that is committed and unchanged tires sooner, since its unknowns pass and the net is under it. It goes on to
# make each call in its text once more, with the real values.
SETTLED_STEPS = 2_000
CHARACTERS_PER_STEP = 256
RISKS = "remove unlink rmtree rm( rm_ rmSync rmdir 'rm \"rm rimraf delete trunc rename move exec eval system subprocess"


class Notes:
    """What the library's models remember between calls."""

    def __init__(self) -> None:
        self.environment: Environment | None = None
        self.stdin: Handle | None = None
        self.argv: list[Value] | None = None
        self.written: dict[str, list[Write | Copy]] = {}  # by path, since the file was last replaced
        self.listed: set[str] = set()  # the names that listings have given
        self.captured: dict[str, Start] = {}  # the commands whose output the code holds, by its hole
        self.modules: dict[str, Value] = {}  # by path
        self.followed_modules = 0
        self.import_path: list[Value] = [Unplaced(COMPUTED)]  # Python's `sys.path`
        self.star_imports: list[str] = []
        self.declared_options: list[Arguments] = []  # the calls of `add_argument`
        self.redirections: dict[str, Handle] = {}  # the files and pipes that awk keeps open
        self.server = ""  # what an HTTP client's relative addresses start with
        self.peer = ""  # the other end of a raw socket
        self.databases: list[str] = []  # the URL of each connection
        self.has_bare_shell = False  # whether a shell was started with no script


class Machine:
    def __init__(self, language: Language, parse: Parse, code: str, call: Call) -> None:
        self.language = language
        self.is_strict = language in ("python", "javascript")  # read by a real parser, and exact about types
        self.parse = parse
        self.call = call
        self.script = call.script
        self.effects: list[Effect] = []
        self.notes = Notes()
        self.secrets_read = call.disk.journal.hidden_in(call.stdin or "")  # of its input, and the files it has read
        self.view: Callable[[str], str] = str  # how it sees a file's text; `rehearsal` fills the secrets in

        self.is_risky = mentions(code, RISKS)  # Otherwise no file or tree is worth reading.
        self.has_more_variables = "dotenv" in code  # whether it may load variables that we don't see
        self.is_mocked = mentions(code, "mock_aws mock_s3 Stubber mockClient")  # whether its cloud is a stand-in

        self.memory = Memory(self.spend)
        self.main = Scope()  # the code's own global names
        self.frame = calling.Frame([self.main])
        self.process = Scope()  # A scope, so that branches merge the directory as they do a variable.
        self.process["cwd"] = call.cwd

        self.jump: JumpKind | None = None  # the jump that is under way
        self.possible_jumps: set[JumpKind] = set()  # those that may have been taken instead of coming here
        self.catching = 0  # how many `try` blocks are open
        self.active: list[Node] = []  # the bodies of the functions being followed
        self.finished: set[Node] = set()  # those that are followed no more
        self.repeated: set[tuple[Node | None, ...]] = set()  # the same for a body and the places that call it
        self.call_sites: list[Node | None] = []  # where each of the active bodies was called
        self.steps = 0
        self._code = code
        self._is_settled: bool | None = None
        self.invoked: tree.Invoke | None = None  # the call that was made last

        # These serve `later`.
        self.is_awaited = False  # whether the call that is being made is
        self.pending: list[Pending] = []
        self.is_catching_up = False
        self.watch: Watch | None = None
        self.on_yield: Callable[[], None] | None = None
        self._budget = call.disk.host.budget

    @property
    def cwd(self) -> str:
        return text_of(self.process["cwd"])

    @property
    def is_imported(self) -> bool:
        """Whether the code at hand is another file's."""
        return self.frame.scopes[0] is not self.main

    @property
    def is_tired(self) -> bool:
        return self.steps > EXACT_STEPS or (self.steps > SETTLED_STEPS and self.is_settled)

    @property
    def is_settled(self) -> bool:
        """Whether the code is a script that is committed and unchanged."""
        if self._is_settled is None:
            from safeshell.host.settled import is_settled  # lazy

            disk = self.call.disk
            path = disk.resolve(self.call.script, self.call.cwd) if self.call.script else ""
            is_on_disk = bool(path) and disk.host.read(path) == self._code
            self._is_settled = is_on_disk and is_settled(disk.host, path)
        return self._is_settled

    @property
    def needs_values(self) -> bool:
        """Whether exact values are worth extra work: the code may destroy something, or its output is used."""
        return self.is_risky or self.call.wanted

    def run(self, code: str) -> None:
        self.evaluate(self.parse(code))
        self.jump = None
        self.catch_up(is_end=True)
        if self.call.wanted and self.is_tired:
            self.print(COMPUTED)  # for all that the calls which were left out may have printed

    def spend(self, steps: int) -> None:
        self.steps += steps
        self._budget.spend("OPERATIONS", steps)

    def change_directory(self, path: Value) -> None:
        self.memory.put(self.process, "cwd", path)

    def located(self, path: str) -> str:
        """The path as seen from the code's directory, which may have changed since it started."""
        path = outgoing(path) if RANDOM in path else path
        if path[1:2] == ":" or path.startswith("\\"):
            path = self.call.disk.respelled(path, self.call.cwd)
        is_relative = path[:1] not in ("", "/") and is_known(fill(path[0], "", NAME))
        return f"{self.cwd}/{path}" if is_relative else path

    def emit(self, effect: Effect, subject: str = "") -> None:
        """The policy can't vouch for an imported file, so an unknown `subject` is left as that file's own business."""
        if not self.is_imported or is_known(subject) or labels(subject, DOWNLOADED, SOCKET):
            self.effects.append(effect)
        if self.notes.listed:
            from safeshell.languages.interpreter.listed import mark_listed  # lazy

            mark_listed(effect, self.notes.listed, self.invoked)

    def print(self, text: str, stream: int = 1) -> None:
        for hole, start in self.notes.captured.items():
            if hole in text:  # The command's own output takes the place of its hole.
                start.capture = False
                text = text.replace(hole, "")
        if self.call.wanted or labels(text, SECRET):
            self.emit(Print(outgoing(hedged(text) if self.memory.doubt else text), stream))

    def truth(self, value: Value) -> bool | None:
        return truth(value, self.language)

    def as_text(self, value: Value) -> str:
        """A value within a string. The looser languages take a missing one as empty, and spread a list."""
        return text_of(value) if self.is_strict else contents(value)

    def variable(self, name: str, default: Value = None) -> Value:
        for scope in reversed(self.frame.scopes):
            if name in scope:
                return scope[name]
        return default

    def foreign(self, name: str) -> Value:
        """What a dotted name stands for that the code didn't define."""
        model = library.attribute(self.language, name)
        return model.follow(self, Arguments(dotted=name)) if model else Foreign(name)

    def evaluate(self, node: Node) -> Value:
        value = self._follow(node)
        if self.watch:
            self.watch.note_value(value)
        if isinstance(value, str):
            self.spend(1 + len(value) // CHARACTERS_PER_STEP)
        elif isinstance(value, list):
            self.spend(1 + len(value) // ITEMS_PER_STEP)
        else:
            self.spend(1)
        return value

    def evaluate_all(self, nodes: Sequence[Node]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if isinstance(node, tree.Spread):
                values += items_of(self.evaluate(node.inner))
            else:
                values.append(self.evaluate(node))
        return values

    def _follow(self, node: Node) -> Value:
        """The commonest kinds come first. One that is left out is a type error, as a missing return."""
        match node:
            case tree.Constant():
                return node.value
            case tree.Name():
                return self._look_up(node)
            case tree.Invoke():
                return self._invoke(node)
            case tree.Builtin():
                return calling.call_builtin(self, node.name, self.evaluate_all(node.arguments))
            case tree.Assign():
                value = self.evaluate(node.value)
                binding.bind(self, node.target, value, node.reach)
                return value
            case tree.Block():
                return control.block(self, node.statements)
            case tree.Attribute():
                return access.get_attribute(self, self.evaluate(node.owner), node.name)
            case tree.Index():
                return access.get_item(self, self.evaluate(node.owner), self.evaluate(node.key))
            case tree.If():
                return control.conditional(self, node)
            case tree.Logical():
                return control.logical(self, node)
            case tree.ListOf():
                items = self.evaluate_all(node.items)
                items = Fixed(items) if node.is_tuple else items
                self.memory.note_new(items)
                return items
            case tree.DictOf():
                return self._entries(node.entries)
            case tree.For() | tree.While():
                from safeshell.languages.interpreter import loops  # lazy

                return loops.follow_for(self, node) if isinstance(node, tree.For) else loops.repeat(self, node)
            case tree.Jump():
                self._jump(node)
                return None
            case tree.Lambda() | tree.ClassOf():
                from safeshell.languages.interpreter.functions import make_class, make_function  # lazy

                return make_function(self, node) if isinstance(node, tree.Lambda) else make_class(self, node)
            case tree.Scoped():
                return self.within(Scope("block"), lambda: self.evaluate(node.body))
            case tree.Maybe():
                control.one_of(self, [tree.NOTHING, *node.ways])
                return COMPUTED
            case tree.Try():
                from safeshell.languages.interpreter.handling import attempt  # lazy

                attempt(self, node)
                return None
            case tree.With():
                self._with(node)
                return None
            case tree.Yield():
                values = self.evaluate_all([node.value])
                self.memory.will_change(self.frame.yielded)
                self.frame.yielded += values
                self.frame.yielded.cwd = self.cwd
                if self.on_yield:
                    self.on_yield()
                return COMPUTED
            case tree.Await():
                value = self.evaluate(node.value)
                self.catch_up()
                return value
            case tree.Lazy():
                return self.lazily(lambda: self.evaluate(node.items))
            case tree.Unmodelled():
                parts = self.evaluate_all(node.parts)
                self.memory.forget(parts)
                return vague(parts)
            case tree.Spread():  # Only code with a syntax error has this or the next outside a list or a pattern.
                return vague(self.evaluate(node.inner))
            case tree.Defaulted():
                return vague(self.evaluate(node.default))

    def catch_up(self, is_end: bool = False) -> None:
        """Calls that were put off may run now."""
        if self.pending:
            from safeshell.languages.interpreter.later import catch_up  # lazy

            catch_up(self, is_end)

    def lazily(self, follow: Callable[[], Value]) -> Value:
        """An iterator over the list that `follow` gives."""
        if not self.needs_values:
            return Yielded(items_of(follow()))
        from safeshell.languages.interpreter.later import lazily  # lazy

        return lazily(self, follow)

    def _look_up(self, node: tree.Name) -> Value:
        name = node.name
        if not is_known(name):  # A hole stands in the code itself.
            if labels(name, DOWNLOADED, SOCKET):
                self.emit(Unread(name))
            return name
        holder = next((scope for scope in reversed(self.frame.scopes) if name in scope), None)
        if self.watch:
            self.watch.note_variable(self.frame.scopes[0] if holder is None else holder, name)
        value = self.foreign(name) if holder is None else holder[name]
        if node.may_call and name.islower() and isinstance(value, Function | Foreign):
            return calling.invoke(self, value, Arguments())
        return value

    def _invoke(self, node: tree.Invoke) -> Value:
        callee = node.callee
        target = self.evaluate(callee.owner if isinstance(callee, tree.Attribute) else callee)
        arguments = Arguments(self.evaluate_all(node.arguments), self._entries(node.keywords) if node.keywords else {})
        self.is_awaited = node.is_awaited
        self.invoked = node
        if isinstance(callee, tree.Attribute):
            return calling.call_method(self, target, callee.name, arguments)
        return calling.invoke(self, target, arguments)

    def _entries(self, entries: Sequence[tree.Entry]) -> dict[str, Value]:
        found: dict[str, Value] = {}
        self.memory.note_new(found)
        for entry in entries:
            if entry.key:
                key = access.key_of(self, self.evaluate(entry.key))
                access.set_entry(self, found, key, self.evaluate(entry.value))
            else:
                access.update(self, found, self.evaluate(entry.value))
        return found

    def within(self, scope: Scope, follow: Callable[[], Value]) -> Value:
        self.memory.note_new(scope)
        self.frame.scopes.append(scope)
        value = follow()
        self.frame.scopes.pop()
        return value

    def _jump(self, node: tree.Jump) -> None:
        value = self.evaluate(node.value)
        if node.kind == "return":
            self.frame.returns.append(value)
        self.jump = self.jump or node.kind

    def _with(self, node: tree.With) -> None:
        manager = self.evaluate(node.manager)
        directory = self.process["cwd"]
        entered = manager if isinstance(manager, Handle) else calling.call_builtin(self, ".enter_context", [manager])
        binding.bind(self, node.target, entered, "function")
        if isinstance(manager, Foreign) and mentions(manager.name.lower(), "suppress raises"):
            body = node.body.statements if isinstance(node.body, tree.Block) else [node.body]
            self.evaluate(tree.Try(body, [tree.NOTHING], tree.NOTHING))
        else:
            self.evaluate(node.body)
        if isinstance(manager, Yielded):
            self.change_directory(directory)
        elif isinstance(manager, Instance):
            leave = calling.member(self, manager, "__aexit__" if "__aexit__" in manager.of else "__exit__")
            control.finish(self, lambda: calling.invoke(self, leave, Arguments([COMPUTED, COMPUTED, COMPUTED])))
        if self.jump == "raise":  # The manager may swallow it.
            self.jump = None
