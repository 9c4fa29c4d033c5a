"""Follows the recipes that a command line names."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import actual, fill, is_known, quote, taints, unknown
from safeshell.base.paths import normal, parent
from safeshell.base.patterns import matcher
from safeshell.languages.guesses import Guesses
from safeshell.languages.just.arguments import by_position, take_arguments
from safeshell.languages.just.bodies import Body
from safeshell.languages.just.expressions import Context, Evaluator, FatalError, Locals
from safeshell.languages.just.modules import Module, justfiles_in
from safeshell.languages.just.options import Invocation
from safeshell.languages.just.reader import SYSTEMS
from safeshell.languages.just.tree import Dependency, Recipe
from safeshell.world.effects import Code, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.just.arguments import Arguments
    from safeshell.languages.recipe_shell import Computed
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Those that we follow, and those that make no difference to what runs.
SETTINGS = """allow-duplicate-recipes allow-duplicate-variables default-list default-script dotenv-filename dotenv-load
    dotenv-override dotenv-path dotenv-required export fallback guards ignore-comments indentation lazy minimum-version
    no-cd no-exit-message positional-arguments quiet script-interpreter shell tempdir unstable windows-powershell
    windows-shell working-directory"""
ATTRIBUTES = """arg confirm continue default doc env exit-message extension group metadata no-cd no-exit-message
    no-quiet parallel positional-arguments private script shell timestamp working-directory"""
DOTENV_SETTINGS = ("dotenv-load", "dotenv-filename", "dotenv-path", "dotenv-required", "dotenv-override")


def follow(text: str, call: Call) -> Effects:
    invocation = Invocation(call)
    file = normal(call.script, call.cwd)
    directory = normal(invocation.options.value("--working-directory", parent(file)), call.cwd)
    if invocation.options.has("--global-justfile"):
        directory = call.disk.host.git_root(call.cwd) or call.cwd
    root = Module(call, file, text, directory)
    for option in invocation.options.unlisted:
        yield Unread(unknown(f"just's option {option}"))
    guesses = Guesses()
    for _ in guesses.rounds():
        try:
            yield from Runner(Context(call, invocation.options, guesses, root), invocation).run()
        except FatalError:
            continue


class Runner:
    def __init__(self, context: Context, invocation: Invocation) -> None:
        self._context = context
        self._call = context.call
        self._invocation = invocation
        self._options = invocation.options
        self._evaluators: dict[Module, Evaluator] = {}

    def run(self) -> Effects:
        root, options = self._context.root, self._options
        words = self._invocation.words
        if not options.has("--command") and (fallback := self._fallback(words)):
            yield fallback
            return
        yield from self._prepare_modules()
        if options.has("--command"):
            evaluator = self._evaluators[root]
            line = " ".join(words if options.has("--shell-command") else map(quote, words))
            yield evaluator.shell(line, Locals("", exports={}), root.directory, ["sh", "-c"]).run(line, "")
        elif not options.has("--evaluate"):
            yield from self._run_named([unknown("a choice")] if options.has("--choose") else words)

    def _fallback(self, words: list[str]) -> Code | None:
        """With `set fallback`, a recipe that isn't here is looked for in the justfile above."""
        root = self._context.root
        first = words[0].partition("::")[0] if words else ""
        if not first or not root.is_set("fallback") or root.find([first]) or first in root.modules:
            return None
        directory = parent(root.file)
        while directory != "/":
            directory = parent(directory)
            for name in justfiles_in(self._call, directory):
                return Code(self._call.args).of("just", path=f"{directory.rstrip('/')}/{name}")
        return None

    def _prepare_modules(self) -> Effects:
        prefixes = {self._context.root: ""}  # of the names that the command line gives to their variables
        for module in self._context.root.family():
            prefix = prefixes[module]
            prefixes |= {inner: f"{prefix}{name}::" for name, inner in module.modules.items()}
            given = {
                name.removeprefix(prefix): value
                for name, value in self._invocation.given.items()
                if name.startswith(prefix)
            }
            outer = self._evaluators[module.outer] if module.outer else None
            evaluator = self._evaluators[module] = Evaluator(self._context, module, outer, given)
            if unread := [*module.unread, *sorted(set(module.settings).difference(SETTINGS.split()))]:
                yield Unread(taints("".join(unread)) or unknown(f"`{unread[0]}` in a justfile"))
            if outer is None:
                yield from self._load_dotenv(evaluator)
            yield from evaluator.read_settings()
            yield from evaluator.assign_all()

    def _load_dotenv(self, evaluator: Evaluator) -> Effects:
        module, options = evaluator.module, self._options
        is_asked_for = options.has("--dotenv-path", "--dotenv-filename") or any(map(module.is_set, DOTENV_SETTINGS))
        if is_asked_for and not options.has("--no-dotenv"):
            path = options.value("--dotenv-path") or "".join((yield from evaluator.setting("dotenv-path")))
            name = options.value("--dotenv-filename") or "".join((yield from evaluator.setting("dotenv-filename")))
            overrides = module.is_set("dotenv-override")
            self._context.dotenv.load(self._call, module.directory, path, name or ".env", overrides)

    # The command line.

    def _run_named(self, words: list[str]) -> Effects:
        """The first word names a recipe, and those that it doesn't take name the next."""
        done: set[tuple[Recipe, str]] = set()
        pending = words[::-1]  # The next word is last.
        while True:
            found = self._take_recipes(pending)
            rest = pending
            for module, recipe in found:
                rest = pending.copy() if len(found) > 1 else pending
                try:
                    yield from self._run(module, recipe, take_arguments(recipe, rest), done, depth=0)
                except FatalError:
                    if len(found) == 1:  # Otherwise it may be another of them that was meant.
                        raise
            pending = rest
            if not found or not pending:
                return

    def _take_recipes(self, pending: list[str]) -> list[tuple[Module, Recipe]]:
        """The recipe that the next words name. A name that we don't wholly know may be any that fits."""
        module = self._context.root
        while pending:
            word = actual(pending.pop())
            if not is_known(word):
                fits = matcher(fill(word, "*"))
                return [(module, recipe) for name, recipe in module.recipes.items() if fits(name)]
            path = word.split("::")
            if found := module.find(path):
                return [found]
            for name in path:
                if name not in module.modules:
                    return []
                module = module.modules[name]
        default = None if module.is_set("default-list") else module.default_recipe()
        return [(module, default)] if default else []

    # Recipes.

    def _run(
        self, module: Module, recipe: Recipe, arguments: Arguments, done: set[tuple[Recipe, str]], depth: int
    ) -> Effects:
        """A recipe runs once for the same arguments, but what follows `&&` runs every time."""
        if (recipe, repr(arguments)) in done:
            return
        if depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of dependencies")
        done.add((recipe, repr(arguments)))
        self._call.disk.host.budget.spend("OPERATIONS", 1 + len(recipe.before) + len(recipe.after))
        evaluator = self._evaluators[module]
        for attribute in recipe.attributes:
            if attribute.name not in SYSTEMS and attribute.name not in ATTRIBUTES.split():
                yield Unread(unknown(f"`[{attribute.name}]` in a justfile"))
        scope = Locals(recipe.file, exports={}, is_dependency=depth > 0)
        positional = yield from _bind(evaluator, recipe, arguments, scope)
        yield from self._run_dependencies(evaluator, recipe.before, scope, done, depth)
        yield from Body(self._context, evaluator, recipe, scope).run(positional)
        yield from self._run_dependencies(evaluator, recipe.after, scope, set(), depth)

    def _run_dependencies(
        self,
        evaluator: Evaluator,
        dependencies: list[Dependency],
        scope: Locals,
        done: set[tuple[Recipe, str]],
        depth: int,
    ) -> Effects:
        for dependency in () if self._options.has("--no-deps") else dependencies:
            if found := evaluator.module.find(dependency.path):
                module, recipe = found
                words = yield from evaluator.each(dependency.arguments, scope)
                yield from self._run(module, recipe, by_position(recipe, words[::-1], {}), done, depth + 1)


def _bind(evaluator: Evaluator, recipe: Recipe, arguments: Arguments, scope: Locals) -> Computed[list[str]]:
    """Puts the parameters into the scope, and gives their words."""
    positional = []
    exports = {}
    for parameter in recipe.parameters:
        words = arguments.get(parameter.name, [])
        if not words and parameter.default:
            words = [(yield from evaluator.value(parameter.default, scope))]
        elif not words and not parameter.is_variadic and not recipe.attribute("arg"):  # just stops at this.
            raise FatalError
        positional += words
        scope.values[parameter.name] = " ".join(words)
        if parameter.is_exported or evaluator.module.is_set("export"):
            exports[parameter.name] = " ".join(words)
    scope.exports = exports
    return positional
