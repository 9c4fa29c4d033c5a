"""What just is asked for."""

from __future__ import annotations

from safeshell.base.options import Options, grammar_of, split_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

OPTIONS = """-f|--justfile= -d|--working-directory= -g|--global-justfile --set== -c|--command --shell= --shell-arg=
    --clear-shell-args --shell-command -E|--dotenv-path= --dotenv-filename= --no-dotenv --no-deps -n|--dry-run
    --evaluate --choose --help
    --summary|-l|--list|-s|--show|--dump|--json|--fmt|--variables|--groups|--usage|--init|--man|-e|--edit|-V|--version|-h|--changelog|--completions
    --color|--tempdir|--command-color|--timestamp-format|--ceiling|--alias-style|--chooser|--cygpath|--dump-format|--group|--list-heading|--list-prefix=
    --yes|--allow-missing|--check|--explain|--highlight|--no-highlight|--list-submodules|--no-aliases|--one
    -q|--quiet|--timestamp|-u|--unsorted|--unstable|-v|--verbose"""
VALUES_IN_ENVIRONMENT = {"JUST_JUSTFILE": "--justfile", "JUST_WORKING_DIRECTORY": "--working-directory"}
FLAGS_IN_ENVIRONMENT = {"JUST_DRY_RUN": "--dry-run", "JUST_NO_DEPS": "--no-deps", "JUST_NO_DOTENV": "--no-dotenv"}


class Invocation:
    """`words` name recipes, each followed by its arguments; with `--command`, they are the command."""

    def __init__(self, call: Call) -> None:
        environment = call.environment()
        inherited = [
            f"{option}={environment[name]}" for name, option in VALUES_IN_ENVIRONMENT.items() if environment.get(name)
        ]
        inherited += [option for name, option in FLAGS_IN_ENVIRONMENT.items() if environment.get(name) == "true"]
        self.options = Options()
        self.options.read(grammar_of(OPTIONS, "ordered"), inherited + call.args)
        settings = self.options.values("--set")  # a name, its value, a name, …
        self.given = dict(zip(settings[::2], settings[1::2], strict=True))
        assignments, self.words = split_at(self.options.operands, lambda word: not _is_assignment(word))
        for word in assignments:
            name, _, value = word.partition("=")
            self.given[name] = value
        self.directory = "."  # where the search for the justfile starts
        if self.words and not self.options.has("--command"):
            self._take_directory()

    def _take_directory(self) -> None:
        """`just docs/build` runs `build` of the justfile in `docs`."""
        first, *rest = self.words
        directory, slash, recipe = (first + "/" if first in (".", "..") else first).rpartition("/")
        if slash:
            self.directory = directory + slash
            self.words = [recipe, *rest] if recipe else rest


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.replace("-", "_").replace("::", "_").isidentifier()
