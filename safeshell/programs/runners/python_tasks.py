"""invoke and nox, whose tasks are Python functions.

The file is followed as a script that ends by calling the chosen functions, with a stand-in for what the runner passes.
"""

from __future__ import annotations

import ast

from safeshell.base.holes import is_known
from safeshell.base.paths import parent
from safeshell.programs import program
from safeshell.programs.documents.files import nearest, unparsed
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

INVOKE = """-c|--collection= -r|--search-root= -f|--config|-T|--command-timeout|-D|--list-depth|-F|--list-format|--hide=
    -l|--list|-R|--dry|-h|-V|--version|--complete"""
NOX = """-s|-e|--sessions|--session -t|--tags -k|--keywords= -f|--noxfile= -l|--list|--list-sessions|--install-only|-h
    --version -p|--python|--pythons|-P|--force-python|--extra-python|-db|--default-venv-backend=
    -fb|--force-venv-backend|--envdir|--report|--reuse-venv="""
INVOKE_STAND_IN = """
import os as _os, subprocess as _subprocess, sys as _sys
class _Runner:
    def run(self, command, **options):
        return _subprocess.run(command, shell=True, env=options.get("env") or {})
    def sudo(self, command, **options):
        return _subprocess.run("sudo " + command, shell=True)
    def cd(self, path):
        _os.chdir(path)
_runner = _Runner()
"""
NOX_STAND_IN = """
import os as _os, subprocess as _subprocess, sys as _sys
class _Runner:
    def run(self, *words, **options):
        return _subprocess.run(list(words), env=options.get("env") or {})
    def run_install(self, *words, **options):
        return _subprocess.run(list(words))
    def run_always(self, *words, **options):
        return _subprocess.run(list(words))
    def chdir(self, path):
        _os.chdir(path)
    def cd(self, path):
        _os.chdir(path)
    def create_tmp(self):
        return ".nox/session/tmp"
_runner = _Runner()
_runner.posargs = _sys.argv[1:]
"""
DECORATORS = ("task", "session")


class Task:
    """A function with the runner's decorator, which it loses here so that calling it runs its body."""

    def __init__(self, function: ast.FunctionDef, decorator: ast.expr) -> None:
        self.function = function
        self._positional = decorator.args if isinstance(decorator, ast.Call) else []
        keywords = decorator.keywords if isinstance(decorator, ast.Call) else []
        self._keywords = {keyword.arg: keyword.value for keyword in keywords}
        function.decorator_list = []
        self.names = [_dashed(name) for name in (self.texts("name") or [function.name]) + self.texts("aliases")]
        parameters = function.args.args[1:]
        defaults = dict(zip(reversed(parameters), reversed(function.args.defaults), strict=False))
        self.parameters = {parameter.arg: defaults.get(parameter) for parameter in parameters}

    def texts(self, keyword: str) -> list[str]:
        return _texts_in(self._keywords.get(keyword))

    def is_default(self, unless_said: bool) -> bool:
        node = self._keywords.get("default")
        return bool(node.value) if isinstance(node, ast.Constant) else unless_said

    def before(self) -> list[ast.expr]:
        return self._positional + _items(self._keywords.get("pre")) + _items(self._keywords.get("requires"))

    def after(self) -> list[ast.expr]:
        """invoke's `post` tasks, and the sessions that nox is told to run next."""
        calls = [node for node in ast.walk(self.function) if isinstance(node, ast.Call)]
        notified = [word for node in calls if _last_name(node) == "notify" for word in node.args[:1]]
        return _items(self._keywords.get("post")) + notified


class TaskFile:
    def __init__(self, call: Call, path: str) -> None:
        self.path = path
        try:
            self.tree = ast.parse(call.text(path) or "")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise unparsed(path) from None
        self.tasks = [
            Task(node, decorator)
            for node in self.tree.body
            if isinstance(node, ast.FunctionDef)
            for decorator in node.decorator_list
            if _last_name(decorator) in DECORATORS
        ]
        self._by_name = {name: task for task in self.tasks for name in [_dashed(task.function.name), *task.names]}
        self._calls: list[str] = []
        self._chosen: set[Task] = set()

    def named(self, name: str) -> Task | None:
        return self._by_name.get(_dashed(name))

    def choose(self, task: Task, arguments: dict[str, str]) -> None:
        """Adds a call of the task, among those that it brings along. `arguments` are Python expressions."""
        self._chosen.add(task)
        self._choose_related(task.before())
        missing = {name: f"_runner.{name}" for name, default in task.parameters.items() if default is None}
        words = ["_runner", *[f"{name}={value}" for name, value in (missing | arguments).items()]]
        self._calls.append(f"{task.function.name}({', '.join(words)})")
        self._choose_related(task.after())

    def _choose_related(self, nodes: list[ast.expr]) -> None:
        """Each is a function, a name, or invoke's `call(function, name=value)`."""
        for node in nodes:
            target = node.args[0] if isinstance(node, ast.Call) and node.args else node
            keywords = node.keywords if isinstance(node, ast.Call) else []
            task = self.named("".join(_texts_in(target)) or _last_name(target))
            if task and task not in self._chosen:
                self.choose(task, {keyword.arg: ast.unparse(keyword.value) for keyword in keywords if keyword.arg})

    def run(self, stand_in: str, args: list[str], directory: str, label: str) -> Effects:
        if self._calls:
            source = ast.unparse(ast.fix_missing_locations(_ForStandIn().visit(self.tree)))
            script = "\n".join(["__name__ = 'tasks'", stand_in, source, *self._calls])
            yield Code(args, cwd=directory).of("python", script, path=self.path, label=label)


class _ForStandIn(ast.NodeTransformer):
    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.AST]:
        """invoke's `run` and `sudo` can be imported too."""
        names = [alias for alias in node.names if node.module == "invoke" and alias.name in ("run", "sudo")]
        return [node, *[ast.parse(f"{alias.asname or alias.name} = _runner.{alias.name}") for alias in names]]

    def visit_With(self, node: ast.With) -> list[ast.AST]:
        """The stand-in's `cd` only changes the directory, so a `with` around it has to change it back."""
        self.generic_visit(node)
        if not any(_last_name(item.context_expr) in ("cd", "chdir") for item in node.items):
            return [node]
        saved = f"_directory_{node.lineno}"
        return [ast.parse(f"{saved} = _os.getcwd()"), node, ast.parse(f"_os.chdir({saved})")]


def _dashed(name: str) -> str:
    return name.replace("_", "-")


def _last_name(node: ast.expr) -> str:
    """`session` for `session`, `nox.session` and `nox.session(…)`."""
    node = node.func if isinstance(node, ast.Call) else node
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _items(node: ast.expr | None) -> list[ast.expr]:
    if isinstance(node, ast.List | ast.Tuple):
        return node.elts
    return [node] if node else []


def _texts_in(node: ast.expr | None) -> list[str]:
    return [item.value for item in _items(node) if isinstance(item, ast.Constant) and isinstance(item.value, str)]


@program("invoke inv", INVOKE, "ordered")
def invoke(call: Call) -> Effects:
    if call.has("--list") or "--help" in call.args:  # The first stands for all the options that only show something.
        return
    collection = call.value("--collection", "tasks")
    path = nearest(call, [f"{collection}.py", f"{collection}/__init__.py"], call.value("--search-root", "."))
    if not path:
        return
    words = list(call.operands) or [""]
    while words:
        word = words.pop(0)
        file, name = _collection_of(call, path, word)
        defaults = [task for task in file.tasks if task.is_default(unless_said=False) and not name]
        values: list[str] = []
        for task in filter(None, [file.named(name), *defaults] if is_known(name) else file.tasks):
            file.choose(task, _take_arguments(task, words, values))
        yield from file.run(INVOKE_STAND_IN, values, call.cwd, f"invoke {word}".strip())


def _collection_of(call: Call, path: str, word: str) -> tuple[TaskFile, str]:
    """The file with a task such as `db.reset`, and its name there. A collection's name alone means its default."""
    module, _, name = word.rpartition(".")
    for dotted, task in ((module, name), (word, "")):
        inner = f"{parent(path)}/{dotted.replace('.', '/').replace('-', '_')}.py"
        if dotted and call.kind(inner) and (task or not TaskFile(call, path).named(word)):
            return TaskFile(call, inner), task
    return TaskFile(call, path), name


def _take_arguments(task: Task, words: list[str], values: list[str]) -> dict[str, str]:
    """Takes a task's arguments off `words`. Their texts go into `values`, which the script gets as its own."""
    arguments: dict[str, str] = {}
    while words:
        required = [name for name, default in task.parameters.items() if default is None and name not in arguments]
        if words[0].startswith("-"):
            option, equals, value = words.pop(0).partition("=")
            spelled = option.lstrip("-").replace("-", "_")
            is_short = not option.startswith("--")
            names = [
                name for name in task.parameters if spelled in (name, f"no_{name}") or (is_short and name[0] == spelled)
            ]
            if not names:
                continue
            name = names[0]
            default = task.parameters[name]
            if isinstance(default, ast.Constant) and isinstance(default.value, bool):
                arguments[name] = str(spelled != f"no_{name}")
                continue
            values.append(value if equals or not words else words.pop(0))
        elif required:
            name = required[0]
            values.append(words.pop(0))
        else:
            break
        arguments[name] = f"_sys.argv[{len(values)}]"
    return arguments


@program("nox", NOX)
def nox(call: Call) -> Effects:
    path = call.path(call.value("--noxfile", "noxfile.py"))
    if call.has("--list", "--version") or not call.kind(path):
        return
    file = TaskFile(call, path)
    own = call.operands[: call.dashes]
    for task in _sessions(call, file, own + list(filter(None, call.values("--sessions", "--tags")))):
        file.choose(task, {})
    yield from file.run(NOX_STAND_IN, call.operands[len(own) :], parent(path), "nox")


def _sessions(call: Call, file: TaskFile, words: list[str]) -> list[Task]:
    """An expression of keywords may select any."""
    if call.has("--keywords") or not is_known("".join(words)):
        return file.tasks
    if call.has("--tags"):
        return [task for task in file.tasks if not set(words).isdisjoint(task.texts("tags"))]
    names = words or list(filter(None, call.environment().get("NOXSESSION", "").split(",")))
    for node in file.tree.body:
        if not names and isinstance(node, ast.Assign) and _last_name(node.targets[0]) == "sessions":
            names = _texts_in(node.value)
    if not names:
        return [task for task in file.tasks if task.is_default(unless_said=True)]
    bare = [name.partition("(")[0] for name in names]  # as in `tests-3.12(django='5')`
    return [task for name in bare if (task := file.named(name) or file.named(name.rpartition("-")[0]))]
