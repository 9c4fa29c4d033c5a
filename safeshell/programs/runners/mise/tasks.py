"""Running mise's tasks: those that a word names, what they depend on, and their scripts."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from safeshell.base.holes import is_known, quote, unknown
from safeshell.base.paths import basename, normal
from safeshell.base.patterns import is_pattern, matches
from safeshell.known.applications import BOURNE_SHELLS
from safeshell.programs.documents import as_list, strings, table, texts
from safeshell.programs.globs import alternatives
from safeshell.programs.runners.bounds import enter_task
from safeshell.programs.runners.mise.arguments import UNBOUND, bind, declared
from safeshell.programs.runners.mise.config import Project, Task
from safeshell.programs.runners.mise.templates import Scope
from safeshell.world.call import Call
from safeshell.world.effects import Code, Effect, Run, Unread

SEPARATOR = ":::"
KEYS = """run file shell dir env vars usage depends depends_post extends alias aliases run_windows description hide
    wait_for sources outputs tools raw raw_args quiet silent confirm timeout interactive""".split()
INSTALL_HOOKS = ("preinstall", "postinstall")
DIRECTORY_HOOKS = ("leave", "cd", "enter")
HOOK_KEYS = ("run", "script", "scripts")
LANGUAGES = {"python": "python", "python3": "python", "node": "javascript", "ruby": "ruby", "perl": "perl"}


class Request(NamedTuple):
    """A task as a command line or another task names it."""

    pattern: str
    args: tuple[str, ...] = ()
    env: tuple[tuple[str, str], ...] = ()


class Runner:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.project = Project(call, call.path(call.value("--cd", ".")))
        self.started: set[Request] = set()  # mise runs each once
        self.by_name: dict[str, list[Task]] = {}  # also by alias, and without a script's extension
        for name, tasks in self.project.tasks.items():
            for task in tasks:
                aliases = texts(task.fields.get("alias")) + texts(task.fields.get("aliases"))
                for other in {name, name.rpartition(".")[0] or name, *aliases}:
                    self.by_name.setdefault(other, []).append(task)

    def run_words(self, words: list[str]) -> Iterator[Effect]:
        if self.project.flaws:
            yield Unread(self.project.flaws[0], "tasks")
        yield from self.project.scope.started
        yield from self.install_missing_tools()
        if words[1:2] == ["--"]:  # All the rest is the first task's.
            yield from self._run(Request(words[0], tuple(words[2:])), depth=0)
            return
        for is_separator, group in groupby(words, SEPARATOR.__eq__):
            pattern, *args = group
            if not is_separator:
                yield from self._run(Request(pattern, tuple(args)), depth=0)

    def install_missing_tools(self) -> Iterator[Effect]:
        """mise does so before it runs anything, and we can't tell which it has."""
        if any("tools" in file.fields for file in self.project.files) and not self.call.has("--skip-tools"):
            yield from self.run_hooks(INSTALL_HOOKS)

    def run_hooks(self, events: Sequence[str]) -> Iterator[Effect]:
        """A hook is a script, a table with a script or a task, or a list of those. Each tool may have its own."""
        for event in () if self.call.has("--no-hooks") else events:
            for file in self.project.files:
                owners = [file.fields.get("hooks"), *table(file.fields.get("tools")).values()]
                for hook in [hook for owner in owners for hook in as_list(table(owner).get(event))]:
                    fields = table(hook) or {"run": hook}
                    scripts = [step for key in HOOK_KEYS for step in as_list(fields.get(key))]
                    steps = [hook] if "task" in fields else scripts
                    # Versions differ in where a hook runs.
                    for directory in dict.fromkeys([file.root, self.project.scope.cwd]):
                        task = Task(f"hooks.{event}", {"run": steps, "dir": directory}, file.path, file.root)
                        yield from self._run_task(task, self.project.scope, Request(task.name), depth=0)

    def _run(self, request: Request, depth: int) -> Iterator[Effect]:
        enter_task(self.call, depth)
        if request.pattern.startswith("//") or not is_known(request.pattern):
            yield from self._run_elsewhere(request)
            return
        for task in self._matching(request.pattern.removeprefix(":")):
            run = request._replace(pattern=f"{task.path} {task.name}")
            if run not in self.started:
                self.started.add(run)
                for scope in self.project.scopes(task):
                    yield from self._run_task(task, scope, request, depth)

    def _run_elsewhere(self, request: Request) -> Iterator[Effect]:
        """`//folder:task` names a task from the root of a monorepo."""
        folder, _, name = request.pattern.partition(":")
        roots = [file.root for file in self.project.files if any(key.endswith("monorepo_root") for key in file.fields)]
        if not is_known(request.pattern) or is_pattern(folder) or "..." in folder:
            yield Unread(unknown(f"which tasks {request.pattern} names"), "tasks")
        elif roots:
            yield Run(["mise", "run", name, *request.args], cwd=roots[-1] + folder, env=dict(request.env))

    def _matching(self, pattern: str) -> list[Task]:
        if not is_pattern(pattern) and "{" not in pattern:
            return self.by_name.get(pattern, [])
        self.call.disk.host.budget.spend("OPERATIONS", len(self.by_name))
        patterns = alternatives(pattern)
        names = [name for name in self.by_name if any(matches(one, name) for one in patterns)]
        return [task for name in names for task in self.by_name[name]]

    def _run_task(self, task: Task, outer: Scope, request: Request, depth: int) -> Iterator[Effect]:
        task = self._extended(task)
        for key in sorted(task.fields.keys() - KEYS):
            if not key.startswith(("allow_", "deny_")):
                yield _script(task, unknown(f"the key {key} of the task {task.name}"))
        scope = self._scope(task, outer, request)
        takes_args = self._bind(task, scope, request.args)
        steps = as_list(task.fields.get("run"))
        yield from self._dependencies(task, "depends", scope, depth)
        if "file" in task.fields:
            yield from self._run_file(task, scope, request.args)
        scripts = strings(steps)
        for step in steps:
            if isinstance(step, str):
                args = request.args if step is scripts[-1] and not takes_args else ()
                yield from self._run_script(task, scope, step, args)
            else:
                # Unlike a dependency, a step gets the variables that this task sets.
                inherited = tuple((name, scope.exports.get(name) or "") for name in table(task.fields.get("env")))
                for other in _requests(scope, step):
                    yield from self._run(other._replace(env=inherited + other.env), depth + 1)
        yield from self._dependencies(task, "depends_post", scope, depth)

    def _extended(self, task: Task) -> Task:
        if "extends" not in task.fields:
            return task
        template = self.project.template(task.fields["extends"]) or {}
        merged = {key: table(template.get(key)) | table(task.fields.get(key)) for key in ("env", "vars")}
        return task._replace(fields=template | task.fields | merged)

    def _scope(self, task: Task, outer: Scope, request: Request) -> Scope:
        scope = outer.inside(task.path, task.root)
        scope.exports |= {"MISE_ORIGINAL_CWD": scope.cwd, "MISE_TASK_NAME": task.name, "MISE_TASK_FILE": task.path}
        scope.exports |= {"MISE_CONFIG_ROOT": task.root, "MISE_PROJECT_ROOT": self.project.root}
        scope.exports["MISE_TASK_DIR"] = task.path.rpartition("/")[0]
        self.project.define(scope, task.fields)
        scope.exports.update(request.env)
        return scope

    def _bind(self, task: Task, scope: Scope, args: Sequence[str]) -> bool:
        """Gives the task's declared arguments their values, and tells whether it has any."""
        parameters = declared(str(task.fields.get("usage", "")), texts(task.fields.get("run")))
        values = bind(parameters, args, {**scope.inherited, **scope.exports}) if parameters else {}
        for parameter in parameters:
            value = values.get(parameter.name, "" if parameter.takes_value else "false")
            name = parameter.name.replace("-", "_")
            scope.names[f"argument.{parameter.name}"] = value if parameter.takes_many or not value else quote(value)
            scope.names[f"usage.{name}"] = value
            if parameter.name in values:
                scope.exports[f"usage_{name}"] = value
        return bool(parameters)

    def _dependencies(self, task: Task, key: str, scope: Scope, depth: int) -> Iterator[Effect]:
        for entry in [] if self.call.has("--skip-deps") else as_list(task.fields.get(key)):
            for request in _requests(scope, entry):
                yield from self._run(request, depth + 1)

    def _directory(self, task: Task, scope: Scope) -> str:
        directory = scope.render(str(task.fields.get("dir") or task.default_directory or "."))
        if directory.startswith("~"):
            directory = self.project.home + directory[1:]
        return normal(directory, task.root or self.project.root or scope.cwd) if is_known(directory[:1]) else directory

    def _run_file(self, task: Task, scope: Scope, args: Sequence[str]) -> Iterator[Effect]:
        path = scope.render(str(task.fields["file"]))
        cwd = self._directory(task, scope)
        yield from scope.started
        if "://" in path:
            yield _script(task, unknown(path))
        else:
            yield Run([normal(path, task.root), *args], cwd=cwd, env=scope.exports)

    def _run_script(self, task: Task, scope: Scope, template: str, args: Sequence[str]) -> Iterator[Effect]:
        cwd = self._directory(task, scope)
        versions = scope.versions(template.strip())
        yield from scope.started
        scope.started = []
        environments = [scope.exports]
        if any(name in template for name in scope.doubted):
            environments.append({**scope.exports, **scope.doubted})
        for text in versions:
            for env in environments:
                yield self._code_with_settings(task, scope, text, args, cwd, env)

    def _code_with_settings(
        self, task: Task, scope: Scope, text: str, args: Sequence[str], cwd: str, env: dict[str, str | None]
    ) -> Effect:
        if settings := scope.settings:
            env = env | settings.variables(text, [*env, *scope.inherited])
            if settings.is_behind(text, env):
                task = task._replace(path=settings.path)
        return self._code(task, text, args, cwd, env)

    def _code(self, task: Task, text: str, args: Sequence[str], cwd: str, env: dict[str, str | None]) -> Effect:
        has_shebang = text.startswith("#!")
        chosen = str(task.fields.get("shell") or self.call.value("--shell"))
        interpreter = (text[2:].partition("\n")[0] if has_shebang else chosen).split()
        programs = [basename(word) for word in interpreter if not word.startswith("-") and basename(word) != "env"]
        program = programs[0] if programs else "sh"
        if program in LANGUAGES:
            return Code(args, cwd=cwd, env=env).of(LANGUAGES[program], text, path=task.path, label=_label(task))
        if program not in BOURNE_SHELLS:
            words = ["-"] if has_shebang else [text, *args]
            return Run([*interpreter, *words], cwd=cwd, env=env, stdin=text)
        if not interpreter:
            env = {**env, "SHELLOPTS": "sh:errexit"}
        if not has_shebang:
            text = " ".join([text, *map(quote, args)])
            # What is unknown in the arguments is the caller's doing, however trusted the task is.
            args = [word for word in args if not is_known(word)]
        if UNBOUND in text or UNBOUND in env.values():
            args = [*args, UNBOUND]
        return Code(args, cwd=cwd, env=env).of("shell", text, path=task.path, label=_label(task))


def _label(task: Task) -> str:
    return f"mise run {task.name}"


def _script(task: Task, text: str) -> Code:
    return Code().of("shell", text, path=task.path, label=_label(task))


def _requests(scope: Scope, entry: object) -> list[Request]:
    """`"NAME=value task arg"`, a list of those words, `{task, args, env}` or `{tasks}`."""
    fields = table(entry)
    if "tasks" in fields:
        return [request for name in strings(fields["tasks"]) for request in _requests(scope, name)]
    if isinstance(entry, list):
        words = [scope.render(word) for word in strings(entry)]
    else:
        text = scope.render(str(fields.get("task", entry)))
        try:
            words = shlex.split(text)
        except ValueError:
            words = [unknown(text)]
    env = {name: scope.render(str(value)) for name, value in table(fields.get("env")).items()}
    while words and "=" in words[0]:
        name, _, value = words.pop(0).partition("=")
        env[name] = value
    pattern, *args = words or [""]
    args += map(scope.render, strings(fields.get("args")))
    return [Request(pattern, tuple(args), tuple(env.items()))]
