"""Runs the body of a recipe: as one script, or each line in a shell of its own."""

from __future__ import annotations

import re

from safeshell.base.holes import unknown
from safeshell.base.paths import basename
from safeshell.known.applications import BOURNE_SHELLS
from safeshell.languages.just.expressions import Context, Evaluator, FatalError, Locals
from safeshell.languages.just.syntax import fragments
from safeshell.languages.just.tree import Expression, Recipe, Text
from safeshell.languages.recipe_results import scratch_file
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.recipe_shell import Computed, RecipeShell
    from safeshell.world.effects import Effects

SIGILS = re.compile(r"@-|-@|[@-]?")
SIGILS_WITH_GUARDS = re.compile(r"[@?-]{0,3}")


class Body:
    def __init__(self, context: Context, evaluator: Evaluator, recipe: Recipe, scope: Locals) -> None:
        self._context = context
        self._call = context.call
        self._pretends = context.options.has("--dry-run")
        self._evaluator = evaluator
        self._recipe = recipe
        self._scope = scope
        self._label = f"recipe {recipe.name}"
        self._cwd = context.call.cwd if self._has("no-cd") else evaluator.directory
        self._exports = dict(scope.exports or {})

    def _has(self, name: str) -> bool:
        """Whether the recipe has this attribute, or its module the setting of the same name."""
        return bool(self._recipe.attribute(name)) or self._evaluator.module.is_set(name)

    def run(self, positional: list[str]) -> Effects:
        recipe, evaluator = self._recipe, self._evaluator
        for attribute in recipe.attributes:
            if attribute.name in ("working-directory", "env"):
                match attribute.name, (yield from evaluator.each(attribute.arguments, self._scope)):
                    case "working-directory", [path]:
                        self._cwd = evaluator.within(path)
                    case "env", [name, value]:
                        # Which wins over an exported variable of the same name is not documented.
                        has_rival = name in self._exports or name in evaluator.module.assignments
                        self._exports[name] = unknown(f"${name}") if has_rival else value
        args = positional if self._has("positional-arguments") else []
        is_script_by_default = evaluator.module.is_set("default-script") and not recipe.attribute("shell")
        if recipe.attribute("script") or recipe.body.startswith("#!") or is_script_by_default:
            yield from self._run_script(args)
        else:
            yield from self._run_lines([recipe.name, *args] if self._has("positional-arguments") else [])

    def _start(self, text: str, words: list[str] | None, operand: str, args: list[str]) -> Effects:
        """Runs the text, which is the operand or is in the file that it names."""
        yield self._shell(text, words).run(operand, self._label, args)

    def _shell(self, text: str, words: list[str] | None = None) -> RecipeShell:
        return self._evaluator.shell(text, Locals(self._scope.file, exports=self._exports), self._cwd, words)

    def _run_lines(self, args: list[str]) -> Effects:
        module = self._evaluator.module
        sigils = SIGILS_WITH_GUARDS if module.is_set("guards") else SIGILS
        for pieces in _lines(self._recipe.body, module.is_set("ignore-comments")):
            line = "".join((yield from self._evaluator.each(pieces, self._scope)))
            first = pieces[0]
            marked = sigils.match(first.value) if isinstance(first, Text) else None
            line = line.removeprefix(marked[0]) if marked else line
            if not line.strip() or self._pretends:
                continue
            signs = marked[0] if marked else ""
            if "-" in signs or not self._is_sure():
                yield self._shell(line).run(line, self._label, args)
            elif (yield from self._shell(line).run_checked(self._call, line, self._label, args)):
                if "?" in signs or self._runs_in_parallel():  # A guard ends only its own recipe.
                    return
                raise FatalError

    def _is_sure(self) -> bool:
        """Whether the files are as just would find them, and not as a round that guessed otherwise has left them."""
        return not self._context.guesses.has_guessed

    def _runs_in_parallel(self) -> bool:
        """Whether other recipes may have started beside this one."""
        modules = self._context.root.family()
        return any(recipe.attribute("parallel") for module in modules for recipe in module.recipes.values())

    def _run_script(self, args: list[str]) -> Effects:
        text = "".join((yield from self._evaluator.each(fragments(self._recipe.body), self._scope))) + "\n"
        interpreter = yield from self._interpreter(text)
        if self._pretends:
            return
        program = next((word for word in interpreter if basename(word) != "env" and not word.startswith("-")), "")
        if basename(program) in BOURNE_SHELLS:  # These take the text as well as a file, whose name would mean nothing.
            yield from self._start(text, [*interpreter, "-c"], text, [self._recipe.name, *args])
        else:
            file = scratch_file(self._call)
            yield Write(file, text)
            yield from self._start(text, interpreter, file, args)

    def _interpreter(self, text: str) -> Computed[list[str]]:
        """The words that come before the script's file."""
        script = self._recipe.attribute("script")
        if not script and text.startswith("#!"):
            return text.partition("\n")[0].removeprefix("#!").split()
        named = yield from self._evaluator.each(script.arguments if script else [], self._scope)
        return named or (yield from self._evaluator.setting("script-interpreter")) or ["sh", "-eu"]


def _lines(body: str, ignores_comments: bool) -> list[list[Expression]]:
    """The pieces of each command. A line that ends in a backslash goes on in the next, less its indentation."""
    written: list[list[Expression]] = [[]]
    for piece in fragments(body):
        if isinstance(piece, Text):
            first, *others = piece.value.split("\n")
            written[-1].append(Text(first))
            written += [[Text(other)] for other in others]
        else:
            written[-1].append(piece)
    commands: list[list[Expression]] = []
    goes_on = False
    for line in written:
        start, end = line[0], line[-1]
        if not goes_on:
            if ignores_comments and isinstance(start, Text) and start.value.startswith("#"):
                continue
            commands.append([])
        elif isinstance(start, Text):
            start.value = start.value.lstrip()
        goes_on = isinstance(end, Text) and end.value.endswith("\\")
        if isinstance(end, Text):
            end.value = end.value.removesuffix("\\")
        commands[-1] += line
    return commands
