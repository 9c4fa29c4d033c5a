"""Justfiles: runs the named recipes, with their parameters and dependencies.

`reader` turns the text into recipes and assignments, and `expressions` works out their values.
"""

from __future__ import annotations

from safeshell.base import limits
from safeshell.languages.just.expressions import evaluate, interpolate
from safeshell.languages.just.reader import Justfile, imports_of
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.just.reader import Recipe
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MAX_IMPORTS = 200
MAX_RECIPES = 200
# A word in a recipe's `#!` line, and the language that it stands for. The first that is found counts.
INTERPRETERS = {"python": "python", "node": "javascript", "bun": "javascript", "sh": "shell"}


def effects(text: str, call: Call) -> Effects:
    """The call's arguments are assignments, then recipes, each followed by its own arguments."""
    imported = [call.text(path) or "" for path in imports_of(text)[:MAX_IMPORTS]]
    justfile = Justfile("\n".join([text, *imported]))
    given, words = _split_arguments(call.args)
    if words:
        yield from _in_module(justfile, words, call)
    runner = Runner(justfile, call)
    yield from runner.assign(given)
    yield from runner.run(words or justfile.default)


def _split_arguments(args: list[str]) -> tuple[dict[str, str], list[str]]:
    given: dict[str, str] = {}
    for index, word in enumerate(args):
        name, equals, value = word.partition("=")
        if not equals:
            return given, args[index:]
        given[name] = value
    return given, []


def _in_module(justfile: Justfile, words: list[str], call: Call) -> Effects:
    """`just docs build` and `just docs::build` are handed on to the justfile of the module `docs`."""
    module, _, recipe = words[0].partition("::")
    if module in justfile.modules:
        for path in filter(call.kind, (f"{module}.just", f"{module}/mod.just", f"{module}/justfile")):
            yield Run(["just", "-f", path, *recipe.split(), *words[1:]])


class Runner:
    def __init__(self, justfile: Justfile, call: Call) -> None:
        self._justfile = justfile
        self._call = call
        self._variables: dict[str, str] = {}
        self._followed: set[tuple[str, ...]] = set()

    def assign(self, given: dict[str, str]) -> Effects:
        """Works out the variables, which runs their backticks whichever recipe is named."""
        for name, expression in self._justfile.assignments:
            self._variables[name] = given[name] if name in given else self._value(expression, self._variables)
            if expression.startswith("`"):
                yield Code(capture=True).of("shell", expression.strip("` "), path=self._call.script, label=name)

    def run(self, words: list[str]) -> Effects:
        """Runs the recipe that the first word names. The words that it doesn't take name the next."""
        while words and words[0] in self._justfile.recipes and tuple(words) not in self._followed:
            self._followed.add(tuple(words))
            if len(self._followed) > MAX_RECIPES:
                raise limits.LimitError(f"more than {MAX_RECIPES} recipes to follow")
            name, *arguments = words
            recipe = self._justfile.recipes[name]
            scope, words = self._bind(recipe, arguments)
            for dependency in recipe.dependencies():
                yield from self.run([dependency.name, *[self._value(term, scope) for term in dependency.arguments]])
            yield from self._body(name, recipe, scope)

    def _bind(self, recipe: Recipe, arguments: list[str]) -> tuple[dict[str, str], list[str]]:
        """The variables that the recipe sees, and the arguments that are left over."""
        scope = dict(self._variables)
        for parameter in recipe.parameters():
            count = len(arguments) if parameter.takes_all else 1
            taken, arguments = arguments[:count], arguments[count:]
            scope[parameter.name] = " ".join(taken) or self._value(parameter.default, scope)
        return scope, arguments

    def _body(self, name: str, recipe: Recipe, scope: dict[str, str]) -> Effects:
        """A body with a `#!` line is one script. In any other, each line has a shell of its own."""
        text = interpolate(recipe.body(), scope, self._call.cwd)
        if text.startswith("#!"):
            language, scripts = _language_of(text.partition("\n")[0]), [text]
        else:
            language, scripts = "shell", [line.lstrip("@-") for line in text.replace("\\\n", " ").split("\n")]
        if language:
            for script in scripts:
                yield Code(env=scope).of(language, script, path=self._call.script, label=f"recipe {name}")

    def _value(self, expression: str, scope: dict[str, str]) -> str:
        return evaluate(expression, scope, self._call.cwd)


def _language_of(shebang: str) -> str | None:
    return next((language for word, language in INTERPRETERS.items() if word in shebang), None)
