"""Task, whose tasks are in a Taskfile. Where there is none, `task` may be taskipy or another program."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.paths import normal, parent
from safeshell.base.patterns import matches
from safeshell.programs import program
from safeshell.programs.documents import as_list, table, text_at, texts
from safeshell.programs.documents.files import nearest, read_document
from safeshell.programs.runners.bounds import enter_task
from safeshell.programs.runners.task_templates import renderings
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FILES = [
    f"{stem}{dist}.{kind}" for dist in ("", ".dist") for kind in ("yml", "yaml") for stem in ("Taskfile", "taskfile")
]
OPTIONS = """-d|--dir= -t|--taskfile= -g|--global -C|--concurrency|-I|--interval|-o|--output|--sort|--completion=
    -n|--dry|-l|--list|-a|--list-all|--summary|--status|-i|--init|--version|-h"""


@program("task go-task", OPTIONS)
def task(call: Call) -> Effects:
    if call.has("--dry"):  # It stands for all the options that only show something.
        return
    start = call.environment().get("HOME", ".") if call.has("--global") else call.value("--dir", ".")
    named = call.value("--taskfile")
    path = _file_at(call, call.path(named)) if named else nearest(call, FILES, start)
    if not path:
        yield from _another_program(call)
        return
    words = call.operands[: call.dashes]
    given = {name: value for name, equals, value in (word.partition("=") for word in words) if equals}
    given["CLI_ARGS"] = " ".join(map(quote, call.operands[len(words) :]))
    directory = call.path(start) if call.has("--taskfile") and call.has("--dir") else parent(path)
    run = Session(call, given, Taskfile(call, path, directory))
    for name in [word for word in words if "=" not in word] or ["default"]:
        yield from run.task(run.root, name, {}, depth=0)


def _another_program(call: Call) -> Effects:
    from safeshell.programs.runners.scripts import Scripts  # lazy
    from safeshell.programs.unrecognised import guess  # lazy

    scripts = Scripts(call, "task", ".")
    name, *args = call.args or [""]
    return scripts.run(name, args) if name in scripts.entries else guess(call, ())


def _file_at(call: Call, path: str) -> str:
    """The Taskfile that a path names, which may be its folder."""
    candidates = [f"{path}/{name}" for name in FILES] if call.kind(path) == "dir" else [path]
    return next(filter(call.kind, candidates), "")


class Taskfile:
    def __init__(self, call: Call, path: str, directory: str, outer: Taskfile | None = None) -> None:
        self.path = path
        self.directory = directory  # where its tasks run
        self.document = read_document(call, path)
        self.tasks = table(self.document.get("tasks"))
        self.variables: list[object] = [*(outer.variables if outer else []), self.document.get("vars")]
        self.environments: list[object] = [*(outer.environments if outer else []), self.document.get("env")]
        self._aliases = {
            alias: name for name, entry in self.tasks.items() for alias in texts(table(entry).get("aliases"))
        }

    def named(self, word: str) -> list[str]:
        """The tasks that a word may mean: by name, by alias or by a wildcard."""
        if not is_known(word):
            return list(self.tasks)
        name = word if word in self.tasks else self._aliases.get(word)
        return [name] if name else [pattern for pattern in self.tasks if "*" in pattern and matches(pattern, word)][:1]


class Session:
    """One call of Task. `given` are the variables of its command line."""

    def __init__(self, call: Call, given: dict[str, str], root: Taskfile) -> None:
        self._call = call
        self._given = given
        self._environment = call.environment()
        self._active: list[tuple[str, str]] = []  # each running task's file and name
        self.root = root

    def task(self, file: Taskfile, word: str, passed: dict[str, str], depth: int) -> Effects:
        enter_task(self._call, depth)
        if word.startswith(":"):
            file = self.root
            word = word[1:]
        names = file.named(word)
        for name in names:
            if (file.path, name) not in self._active:
                self._active.append((file.path, name))
                yield from self._run(file, name, passed, depth)
                self._active.pop()
        if not names:
            yield from self._included(file, word, passed, depth)

    def _included(self, file: Taskfile, word: str, passed: dict[str, str], depth: int) -> Effects:
        first, _, rest = word.partition(":")
        for namespace, entry in table(file.document.get("includes")).items():
            is_flat = text_at(entry, "flatten") == "true"
            if not is_flat and first not in (namespace, *texts(table(entry).get("aliases"))):
                continue
            variables = self._variables(file)
            source = self._text(entry if isinstance(entry, str) else text_at(entry, "taskfile"), variables)
            if path := _file_at(self._call, normal(source, parent(file.path))):
                folder = self._text(text_at(entry, "dir"), variables)
                directory = normal(folder, parent(file.path)) if folder else file.directory
                inner = Taskfile(self._call, path, directory, file)
                inner.variables.append(table(entry).get("vars"))
                yield from self.task(inner, word if is_flat else rest or "default", passed, depth + 1)

    def _run(self, file: Taskfile, name: str, passed: dict[str, str], depth: int) -> Effects:
        entry = file.tasks[name]
        fields = entry if isinstance(entry, dict) else {"cmds": entry}
        variables = self._variables(file) | {"TASK": name} | passed
        self._define(fields.get("vars"), variables)
        directory = self._call.disk.resolve(self._text(text_at(fields, "dir"), variables) or ".", file.directory)
        variables["TASK_DIR"] = directory
        env = self._from_dotenv(self.root.document, self.root.directory, variables)
        env |= self._from_dotenv(fields, directory, variables)
        for declared in [*file.environments, fields.get("env")]:
            env |= self._define(declared, dict(variables))
        # The command's own environment wins over the file's.
        env = {key: unknown(f"${key}") if "$(" in value else value for key, value in env.items()}
        env = {key: value for key, value in env.items() if key not in self._environment}

        needs = [{"task": need} if isinstance(need, str) else need for need in as_list(fields.get("deps"))]
        computed = [value for scope in [*file.variables, fields.get("vars")] for value in table(scope).values()]
        checks = [*as_list(fields.get("preconditions")), *as_list(fields.get("status"))]
        steps = [*filter(table, computed), *needs, *checks, *as_list(fields.get("cmds")), *as_list(fields.get("cmd"))]
        for written in sorted(steps, key=lambda step: "defer" in table(step)):
            step = table(written).get("defer", written)
            for scope in self._rounds(table(step).get("for"), variables):
                enter_task(self._call, depth)
                if called := self._text(text_at(step, "task"), scope):
                    yield from self.task(file, called, self._define(table(step).get("vars"), dict(scope)), depth + 1)
                line = step if isinstance(step, str) else text_at(step, "cmd", "sh")
                for text in filter(None, self._texts(line, scope)):
                    doubts = [value for value in self._given.values() if not is_known(value)]
                    yield Code(doubts, cwd=directory, env=env).of("shell", text, path=file.path, label=f"task {name}")

    def _from_dotenv(self, fields: dict[str, object], directory: str, variables: dict[str, str]) -> dict[str, str]:
        words = [normal(self._text(word, variables), directory) for word in texts(fields.get("dotenv"))]
        if not words:
            return {}
        from safeshell.programs.dotenv_files import in_files  # lazy

        return in_files(self._call, filter(is_known, words))

    def _rounds(self, loop: object, variables: dict[str, str]) -> list[dict[str, str]]:
        """The variables for each round of a step's `for`."""
        if loop is None:
            return [variables]
        items = texts(loop) if isinstance(loop, list) else [unknown("an item")]
        if (source := text_at(loop, "var")) and "$(" not in (value := self._lookup(source, variables)):
            items = value.split(text_at(loop, "split") or None)
        return [variables | {text_at(loop, "as") or "ITEM": self._text(item, variables)} for item in items]

    def _variables(self, file: Taskfile) -> dict[str, str]:
        variables = {
            "ROOT_DIR": self.root.directory,
            "TASKFILE_DIR": parent(file.path),
            "TASKFILE": file.path,
            "USER_WORKING_DIR": self._call.cwd,
            "TASK_EXE": "task",
            **self._given,
        }
        for declared in file.environments + file.variables:
            self._define({name: value for name, value in table(declared).items() if name not in self._given}, variables)
        return variables

    def _define(self, declared: object, variables: dict[str, str]) -> dict[str, str]:
        """Adds declarations to `variables`, and gives them alone. A command's output is left for the shell to find."""
        for name, value in table(declared).items():
            if command := text_at(value, "sh"):
                variables[name] = f"$({self._text(command, variables).strip()})"
            elif isinstance(value, dict):
                variables[name] = unknown(name)
            else:
                variables[name] = self._text(" ".join(texts(value)), variables)
        return {name: variables[name] for name in table(declared)}

    def _lookup(self, name: str, variables: dict[str, str]) -> str:
        missing = unknown(name) if "dotenv" in self.root.document or name == "MATCH" else ""
        value = variables.get(name, self._environment.get(name, missing))
        self._call.disk.host.budget.spend("TEXT", len(value))
        return value

    def _texts(self, template: str, variables: dict[str, str]) -> list[str]:
        return renderings(template, lambda name: self._lookup(name, variables))

    def _text(self, template: str, variables: dict[str, str]) -> str:
        text, *others = self._texts(template, variables)
        return unknown("a template's value") if others else text
