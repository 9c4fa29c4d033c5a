"""Runners whose scripts are a table in a file: poe, pdm, hatch, pipenv, rye, pixi, taskipy, composer and deno.

They spell the same few things with different keys, and no key means two things, so one reader takes them all.
"""

from __future__ import annotations

from safeshell.base.holes import is_known, quote
from safeshell.base.options import Grammar, Options
from safeshell.base.paths import basename, lineage, normal, parent
from safeshell.base.patterns import matches
from safeshell.programs import program
from safeshell.programs.documents import as_list, table, text_at, text_table, texts, value_at
from safeshell.programs.documents.files import read_document
from safeshell.programs.runners.bounds import enter_task
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# For each runner, its files and the key of the scripts in each. `*` is hatch's environment.
TABLES = {
    "poe": {"pyproject.toml": "tool.poe.tasks", **{f"poe_tasks.{kind}": "tasks" for kind in ("toml", "yaml", "json")}},
    "pdm": {"pyproject.toml": "tool.pdm.scripts"},
    "hatch": {"hatch.toml": "envs.*.scripts", "pyproject.toml": "tool.hatch.envs.*.scripts"},
    "pipenv": {"Pipfile": "scripts"},
    "rye": {"pyproject.toml": "tool.rye.scripts"},
    "pixi": {"pixi.toml": "tasks", "pyproject.toml": "tool.pixi.tasks"},
    "task": {"pyproject.toml": "tool.taskipy.tasks"},
    "composer": {"composer.json": "scripts"},
    "deno": {"deno.json": "tasks", "deno.jsonc": "tasks", "package.json": "scripts"},
}
HOOKS = {"pdm": ("pre_", "post_"), "task": ("pre_", "post_")}
NEEDS = ("deps", "depends-on", "depends_on", "dependencies")
STEPS = ("sequence", "parallel", "composite", "chain", "switch", "ref")
COMPOSER_EVENTS = {
    "install": "pre-install-cmd pre-autoload-dump post-autoload-dump post-install-cmd",
    "update": "pre-update-cmd pre-autoload-dump post-autoload-dump post-update-cmd",
    "dump-autoload": "pre-autoload-dump post-autoload-dump",
}
PDM_VERBS = "add build cache config export info init install list lock publish remove show sync update use venv".split()
POE = "-C|--directory|--root= -d|--dry-run -h|--help -e|--executor= -X|--executor-opt="
DENO_TASK = "-c|--config= --cwd= -f|--filter= -r|--recursive --eval"


class Scripts:
    """A runner's scripts in the nearest folder that has one of its files."""

    def __init__(self, call: Call, runner: str, start: str, environment: str = "default") -> None:
        self._call = call
        self._runner = runner
        self.entries: dict[str, object] = {}
        self._files: dict[str, str] = {}  # where each entry is from
        self._variables: dict[str, str] = {}
        self._active: list[str] = []
        self.directory = ""  # where they run, if not beside their file
        for folder in lineage(call.path(start)):
            if paths := [path for name in TABLES[runner] if call.kind(path := f"{folder}/{name}")]:
                for path in reversed(paths):
                    self.read(path, TABLES[runner][basename(path)], environment)
                break

    def read(self, path: str, key: str, environment: str = "default") -> None:
        text = self._call.text(path) or ""
        if is_known(text) and key.rpartition(".")[2] not in text:
            return
        document = read_document(self._call, path)
        for dotted in dict.fromkeys([key.replace("*", "default"), key.replace("*", environment)]):
            entries = table(value_at(document, dotted))
            self.entries |= entries
            self._files |= dict.fromkeys(entries, path)
            settings = table(value_at(document, dotted.rpartition(".")[0]))
            for variables in (settings.get("env"), settings.get("env-vars"), value_at(entries, "_.env")):
                self._variables |= text_table(variables)

    def run(self, name: str, args: list[str]) -> Effects:
        """A script between its hooks. A name that isn't known may be any."""
        for script in [name] if is_known(name) else list(self.entries):
            before, after = HOOKS.get(self._runner, ("", ""))
            if before:
                yield from self._script(before + script, [])
            yield from self._script(script, args)
            if after:
                yield from self._script(after + script, [])

    def _script(self, name: str, args: list[str]) -> Effects:
        if name in self.entries and name not in self._active:
            self._active.append(name)
            path = self._files[name]
            is_in_place = self._runner == "pipenv"
            directory = self.directory or (self._call.cwd if is_in_place else parent(path))
            variables = {**self._variables, "POE_ROOT": parent(path), "INIT_CWD": self._call.cwd}
            setting = Code(args, cwd=directory, env=variables).of("shell", path=path, label=f"{self._runner} {name}")
            yield from self._entry(self.entries[name], setting, is_step=self._runner == "hatch", depth=0)
            self._active.pop()

    def _entry(self, entry: object, setting: Code, is_step: bool, depth: int) -> Effects:
        """`setting` holds the arguments, the directory and the variables. A step may name another script."""
        enter_task(self._call, depth + len(self._active))
        if isinstance(entry, str):
            yield from self._line(entry, setting, is_step)
        elif isinstance(entry, list):
            for step in entry:
                yield from self._entry(step, setting, is_step=self._runner != "composer", depth=depth + 1)
        elif isinstance(entry, dict):
            setting = _with_settings(entry, setting)
            for need in [need for key in NEEDS for need in as_list(entry.get(key))]:
                name, *args = (need if isinstance(need, str) else text_at(need, "task")).split() or [""]
                yield from self.run(name, args)
            for key in STEPS:
                yield from self._entry(as_list(entry.get(key)), setting, is_step=True, depth=depth + 1)
            yield from self._body(entry, setting)

    def _body(self, entry: dict[str, object], setting: Code) -> Effects:
        if isinstance(entry.get("cmd"), list):
            words = [word if word.startswith("{args") else quote(word) for word in texts(entry["cmd"])]
            yield from self._line(" ".join(words), setting, is_step=False)
        elif line := text_at(entry, "cmd", "shell", "command"):
            yield from self._line(line, setting, is_step=False)
        elif target := text_at(entry, "call", "script"):
            module, _, function = target.partition(":")
            called = function if "(" in function else function + "()"
            program = f"from {module} import {called.partition('(')[0].partition('.')[0]}\n{called}"
            words = ["python", "-c", program] if function else ["python", "-m", module]
            yield from self._line(" ".join(map(quote, words)), setting, is_step=False)

    def _line(self, line: str, setting: Code, is_step: bool) -> Effects:
        line = line.strip().removeprefix("- ")  # To hatch, that says to go on after a failure.
        if self._runner in ("hatch", "pdm"):
            root = quote(parent(setting.path))
            line = line.replace("{root}", root).replace("{pdm}", "pdm")
        is_one_command = self._runner == "poe" and line == text_at(self.entries[self._active[-1]], "cmd").strip()
        if is_one_command and "\n" in line:
            line = " ".join([part.partition(" #")[0] for part in line.splitlines()])
        line = _with_arguments(line, setting.args)
        if self._runner == "composer":
            is_step = line.startswith("@")
            line = line.removeprefix("@")
            if "::" in line.partition(" ")[0] or line.startswith("putenv "):  # A method of PHP, or a setting.
                return
        name, *words = _split(line) or [""]
        if is_step and name in self.entries and name not in self._active:
            yield from self.run(name, words)
        else:
            # What is unknown in the arguments is the caller's doing, however trusted the script is.
            code = Code([word for word in setting.args if not is_known(word)], cwd=setting.cwd, env=setting.env)
            yield code.of("shell", line, path=setting.path, label=setting.label)


def _split(line: str) -> list[str]:
    import shlex  # lazy

    try:
        return shlex.split(line)
    except ValueError:
        return line.split()


def _with_arguments(line: str, args: list[str]) -> str:
    """The arguments take the place of `{args}` or `{args:default}`, or else come last."""
    given = " ".join(map(quote, args))
    first, *rests = line.split("{args")
    if not rests:
        return f"{line} {given}".rstrip()
    for rest in rests:
        default, _, after = rest.partition("}")
        first += (given or default.removeprefix(":")) + after
    return first


def _with_settings(entry: dict[str, object], outer: Code) -> Code:
    """Adds an entry's directory and variables. The arguments that poe's `args` declares become variables too."""
    variables = {**outer.env, **text_table(entry.get("env"))}
    args = outer.args
    if declared := entry.get("args"):
        variables |= _named_arguments(declared, args)
        args = args[args.index("--") + 1 :] if "--" in args else []
    directory = normal(text_at(entry, "cwd", "working_dir") or ".", outer.cwd or "/")
    return Code(args, cwd=directory, env=variables).of("shell", path=outer.path, label=outer.label)


def _named_arguments(declared: object, args: list[str]) -> dict[str, str]:
    parameters = {name: table(fields) for name, fields in table(declared).items()}
    for item in declared if isinstance(declared, list) else []:
        parameters[item if isinstance(item, str) else text_at(item, "name", "arg")] = table(item)
    spellings = {name: texts(fields.get("options")) or [f"--{name}"] for name, fields in parameters.items()}
    flags = [name for name, fields in parameters.items() if fields.get("type") == "boolean"]
    spec = [("|".join(names).replace("=", "") + ("" if name in flags else "=")) for name, names in spellings.items()]
    options = Options()
    options.read(Grammar(" ".join(spec)), args)
    operands = iter(options.operands)
    variables = {}
    for name, fields in parameters.items():
        default = text_at(fields, "default")
        value = next(operands, default) if fields.get("positional") else options.value(spellings[name][0], default)
        variables[name.replace("-", "_")] = "true" if name in flags and options.has(spellings[name][0]) else value
    return variables


def launched_script(call: Call, words: list[str], spec: str) -> Effects | None:
    """What a launcher runs of its own scripts, or None if the words name none. They start at its verb."""
    verb, *rest = words or [""]
    options = call.sub(rest, spec + " --project|--env= --no-scripts", "ordered")
    directory = options.value("--directory") or call.value("--directory") or call.value("--project", ".")
    if call.name == "composer" and verb in COMPOSER_EVENTS:
        scripts = Scripts(call, call.name, directory)
        events = [] if "--no-scripts" in call.args or "--dry-run" in call.args else COMPOSER_EVENTS[verb].split()
        return (effect for event in events for effect in scripts.run(event, []))
    if verb in ("run", "run-script"):
        words = options.operands
    elif call.name not in ("composer", "pdm") or (call.name == "pdm" and verb in PDM_VERBS):
        return None
    name, *args = words or [""]
    environment = call.value("--env") or call.environment().get("HATCH_ENV", "default")
    if call.name == "hatch" and ":" in name:
        environment, _, name = name.partition(":")
    scripts = Scripts(call, call.name, directory, environment)
    if name in scripts.entries:
        return scripts.run(name, args[1:] if args[:1] == ["--"] else args)
    has_environment = words != [name, *args] and bool(words)  # as in `hatch run lint:ruff`
    return iter([Run(["hatch", "run", name, *args]).as_last()]) if has_environment else None


@program("poe poethepoet", POE, "ordered")
def poe(call: Call) -> Effects:
    if call.operands and not call.has("--dry-run"):
        yield from Scripts(call, "poe", call.value("--directory", ".")).run(call.operands[0], call.operands[1:])


def deno_task(call: Call, words: list[str]) -> Effects:
    options = call.sub(words, DENO_TASK, "ordered")
    if not options.operands:
        return
    pattern, *args = options.operands
    if options.has("--eval"):
        yield Code(cwd=options.value("--cwd") or None).of("shell", pattern)
        return
    config = options.value("--config")
    root = parent(call.path(config)) if config else call.cwd
    folders = [root]
    if options.has("--recursive", "--filter"):  # Any member may match.
        members = [word for name in TABLES["deno"] for word in _members(call, f"{root}/{name}")]
        folders += [call.path(f"{root}/{match}") for word in members for match in call.disk.glob(word, root) or [word]]
    for folder in folders:
        scripts = Scripts(call, "deno", folder)
        if config and folder == root:
            scripts.read(call.path(config), "tasks")
        scripts.directory = call.path(options.value("--cwd")) if options.has("--cwd") else ""
        for name in [name for name in scripts.entries if matches(pattern, name) or not is_known(pattern)]:
            yield from scripts.run(name, args)


def _members(call: Call, path: str) -> list[str]:
    workspace = read_document(call, path).get("workspace")
    return texts(table(workspace).get("members", workspace))
