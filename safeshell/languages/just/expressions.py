"""Works out the expressions of one module. A backtick runs a command, so each step yields effects and returns text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from safeshell.base import limits
from safeshell.base.holes import fill, is_known, unknown
from safeshell.base.paths import normal, parent
from safeshell.languages.just.dotenv import Dotenv
from safeshell.languages.just.functions import computed
from safeshell.languages.just.modules import shell_expanded
from safeshell.languages.just.tree import Expression, Name, Operation, Text
from safeshell.languages.recipe_results import output_of
from safeshell.languages.recipe_shell import RecipeShell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.options import Options
    from safeshell.languages.guesses import Guesses
    from safeshell.languages.just.modules import Module
    from safeshell.languages.recipe_shell import Computed
    from safeshell.world.call import Call

HEX = "0123456789abcdef"
CONSTANTS = {"HEX": HEX, "HEXLOWER": HEX, "HEXUPPER": HEX.upper(), "PATH_SEP": "/", "PATH_VAR_SEP": ":"}
STYLES = """CLEAR NORMAL BOLD ITALIC UNDERLINE INVERT HIDE STRIKETHROUGH BLACK RED GREEN YELLOW BLUE MAGENTA CYAN
    WHITE"""
# The user's directories: the variable that moves each on Linux, and its place in the home there and on macOS.
USER_DIRECTORIES = {
    "cache_directory": ("XDG_CACHE_HOME", ".cache", "Library/Caches"),
    "config_directory": ("XDG_CONFIG_HOME", ".config", "Library/Application Support"),
    "config_local_directory": ("XDG_CONFIG_HOME", ".config", "Library/Application Support"),
    "data_directory": ("XDG_DATA_HOME", ".local/share", "Library/Application Support"),
    "data_local_directory": ("XDG_DATA_HOME", ".local/share", "Library/Application Support"),
    "executable_directory": ("XDG_BIN_HOME", ".local/bin", ".local/bin"),
}
SHORT_FOR_DIRECTORY = re.compile(r"_dir(?=$|_native$)")
PLAIN_PATTERN = re.compile(r"\^?[\w /-]*\$?")  # a regular expression that surely takes no time, and means the same here


class FatalError(Exception):
    """just surely stops here."""


@dataclass
class Context:
    """What all the modules of one run share."""

    call: Call
    options: Options
    guesses: Guesses
    root: Module
    dotenv: Dotenv = field(default_factory=Dotenv)
    has_missed_a_file: bool = False  # which a program that we can't see into may have made by then


@dataclass
class Locals:
    """What an expression sees beside the module's variables. `exports` is None in an assignment, which sees none."""

    file: str
    values: dict[str, str] = field(default_factory=dict)
    exports: dict[str, str] | None = None
    is_dependency: bool = False


class Evaluator:
    """`given` are the variables that the command line sets."""

    def __init__(self, context: Context, module: Module, outer: Evaluator | None, given: dict[str, str]) -> None:
        self.module = module
        self.directory = module.directory
        self._context = context
        self._call = context.call
        self._outer = outer
        self._values = dict(given)
        self._exports: dict[str, str] = {}
        self._shell = ["sh", "-cu"]
        self._depth = 0

    def read_settings(self) -> Computed[None]:
        options = self._context.options
        if options.has("--shell", "--shell-arg", "--clear-shell-args"):
            arguments = [] if options.has("--clear-shell-args") else ["-cu"]
            self._shell = [options.value("--shell", "sh"), *(options.values("--shell-arg") or arguments)]
        else:
            self._shell = (yield from self.setting("shell")) or self._shell
        for path in (yield from self.setting("working-directory")):
            self.directory = self.within(path)

    def setting(self, name: str) -> Computed[list[str]]:
        return (yield from self.each(self.module.settings.get(name, []), Locals(self.module.file)))

    def within(self, path: str) -> str:
        """The path as seen from the working directory."""
        return normal(path, self.directory) if is_known(path[:1] + self.directory[:1]) else path

    def assign_all(self) -> Computed[None]:
        """Backticks run whichever recipe is named, unless the module is lazy."""
        module = self.module
        for name in sorted(module.assignments):
            is_exported = module.assignments[name].is_exported or module.is_set("export")
            if is_exported:
                self._exports[name] = yield from self._variable(name)
            elif not module.is_set("lazy"):
                yield from self._variable(name)

    def shell(self, text: str, scope: Locals, cwd: str, words: list[str] | None = None) -> RecipeShell:
        """For running `text`; with `words`, by another program than the module's shell."""
        dotenv = self._context.dotenv
        env: dict[str, str | None] = {}
        if dotenv.unread:
            env |= dotenv.unread.variables(text, self._call.environment())
        env |= dotenv.values | dict.fromkeys(self.module.unexports)
        env |= self._inherited_exports()
        if scope.exports is not None:
            env |= self._exports | scope.exports
        self._call.disk.host.budget.spend("OPERATIONS", len(env))
        return RecipeShell(self._shell if words is None else words, scope.file, env, cwd, dotenv.unread)

    def _inherited_exports(self) -> dict[str, str]:
        outer = self._outer
        if outer is None:
            return {}
        others = outer._values if self.module.is_set("export") else {}
        if others and outer.module.is_set("lazy"):  # Only those that some recipe uses are there.
            others = {name: unknown(name) for name in outer.module.assignments}
        return outer._inherited_exports() | others | outer._exports

    def each(self, expressions: list[Expression], scope: Locals) -> Computed[list[str]]:
        values = []
        for expression in expressions:
            values.append((yield from self.value(expression, scope)))
        return values

    def value(self, expression: Expression, scope: Locals) -> Computed[str]:
        budget = self._call.disk.host.budget
        budget.spend("OPERATIONS")
        self._depth += 1
        if self._depth > 2 * limits.NESTING:  # A variable that refers to another takes two levels.
            raise limits.LimitError(f"more than {limits.NESTING} levels of nesting in a justfile")
        match expression:
            case Text(text):
                result = text
            case Name(name):
                result = scope.values[name] if name in scope.values else (yield from self._variable(name))
            case Operation(name, operands):
                result = yield from self._operation(name, operands, scope)
        self._depth -= 1
        budget.spend("TEXT", len(result))
        return result

    def _variable(self, name: str) -> Computed[str]:
        if name not in self._values:
            assignment = self.module.assignments.get(name)
            if assignment is None:
                is_style = name.removeprefix("BG_") in STYLES.split()
                return "\033" if is_style else CONSTANTS.get(name, unknown(name))
            self._values[name] = unknown(name)  # in case it refers to itself
            self._values[name] = yield from self.value(assignment.value, Locals(assignment.file))
        return self._values[name]

    def _operation(self, name: str, operands: list[Expression], scope: Locals) -> Computed[str]:
        """Some choose which of their operands are worked out."""
        match name, operands:
            case "if", [condition, then, otherwise]:
                holds = self._is_true((yield from self.value(condition, scope)))
                return unknown("if") if holds is None else (yield from self.value(then if holds else otherwise, scope))
            case "assert", [condition, _]:
                yield from self.value(condition, scope)
                return ""
            case "&&" | "||", [*tests, last]:
                for test in tests:
                    value = yield from self.value(test, scope)
                    holds = self._is_true(value)
                    if holds is None:
                        return unknown(name)
                    if holds == (name == "||"):
                        return value if holds else ""
                return (yield from self.value(last, scope))
        arguments = yield from self.each(operands, scope)
        if name in ("`", "shell") and arguments:
            return (yield from self._output(arguments if name == "shell" else [], arguments[0], scope))
        return self._function(SHORT_FOR_DIRECTORY.sub("_directory", name), arguments, scope)

    def _is_true(self, value: str) -> bool | None:
        """An unknown value is true in one round and false in another; None if there is no room for that."""
        if fill(value, "") or not value:
            return bool(value)
        choice = self._context.guesses.choose(value, 2)
        return None if choice is None else choice == 0

    def _output(self, args: list[str], command: str, scope: Locals) -> Computed[str]:
        if self._context.options.has("--dry-run") and not args:
            return unknown(command)
        shell = self.shell(command, scope, self.directory)
        outputs = yield from output_of(shell, self._call, command, "a backtick", args)
        choice = self._context.guesses.choose(command, len(outputs)) if len(outputs) > 1 else 0
        return unknown(command) if choice is None else outputs[choice].removesuffix("\n").removesuffix("\r")

    def _function(self, name: str, arguments: list[str], scope: Locals) -> str:
        call = self._call
        match name, arguments:
            case "+", _:
                return "".join(arguments)
            case "==" | "!=" | "=~" | "!~", [left, right]:
                return _compared(name, left, right)
            case "x", [text]:
                return shell_expanded(text, call.environment())
            case "env" | "env_var" | "env_var_or_default", [variable, *default]:
                return self._from_environment(variable, default)
            case "absolute_path", [path]:
                return self.within(path)
            case "canonicalize", [path]:
                return call.path(self.within(path))
            case "path_exists", [path] if is_known(path):
                exists = bool(call.kind(self.within(path)))
                self._context.has_missed_a_file |= not exists
                return "true" if exists else "false"
            case "read", [path]:
                content = call.text(self.within(path))
                return unknown(path) if content is None else content
            case "require", [program]:
                return program
            case "error", _ if not self._context.has_missed_a_file:
                raise FatalError
            case _, [] if (fact := self._fact(name, scope)) is not None:
                return fact
        return computed(name, arguments)

    def _from_environment(self, name: str, default: list[str]) -> str:
        dotenv = self._context.dotenv
        found = dotenv.values.get(name, self._call.environment().get(name))
        if found is not None:
            return found
        if dotenv.unread and not default:
            return dotenv.unread.value(name)
        hole = unknown(f"${name}")
        may_be_set = dotenv.unread or not is_known(name)
        return default[0] if default and (not may_be_set or self._is_true(hole) is False) else hole

    def _fact(self, name: str, scope: Locals) -> str | None:
        """The value of a function that takes no argument."""
        call, root = self._call, self._context.root
        is_mac = call.disk.host.bsd
        if name == "home_directory" or name in USER_DIRECTORIES:
            environment = call.environment()
            home = environment.get("HOME", unknown("$HOME"))
            if name == "home_directory":
                return home
            variable, on_linux, on_mac = USER_DIRECTORIES[name]
            return f"{home}/{on_mac}" if is_mac else environment.get(variable) or f"{home}/{on_linux}"
        facts = {
            "os": "macos" if is_mac else "linux",
            "os_family": "unix",
            "invocation_directory": call.cwd,
            "invocation_directory_native": call.cwd,
            "justfile": root.file,
            "justfile_directory": parent(root.file),
            "source_file": scope.file,
            "source_directory": parent(scope.file),
            "module_file": self.module.file,
            "module_directory": parent(self.module.file),
            "just_executable": "just",
            "is_dependency": "true" if scope.is_dependency else "false",
        }
        return facts.get(name)


def _compared(operator: str, left: str, right: str) -> str:
    """True is "true", and false is empty."""
    is_match = operator.endswith("~")
    choices = right.split("|") if is_match else []
    if not is_known(left + right) or not all(map(PLAIN_PATTERN.fullmatch, choices)):
        return unknown(f"{left} {operator} {right}")
    holds = any(re.search(choice, left) for choice in choices) if is_match else left == right
    return "true" if holds != operator.startswith("!") else ""
