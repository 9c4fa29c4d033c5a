"""One call of git: which repository it acts on, with which settings, and what its subcommand then does."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import lineage, normal, parent, within
from safeshell.programs.git import MODULES, SUBCOMMANDS
from safeshell.world.effects import Exit, OnRepository, Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.host.git import Git
    from safeshell.host.git_folder import GitFolder
    from safeshell.programs.git.refusals import Facts
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import GitStep

    Test = Callable[[Facts], object]

# An option of these that we don't know may destroy something. tests/programs/test_git.py holds their tables to git's.
DESTRUCTIVE = frozenset(
    """checkout switch restore reset clean rm read-tree checkout-index branch tag update-ref merge rebase cherry-pick
    revert am fetch pull push gc prune apply sparse-checkout history""".split()
)
# Each global option that changes how pathspecs are read, with its variable and its magic.
PATHSPEC_MODES = (
    ("--literal-pathspecs", "GIT_LITERAL_PATHSPECS", "literal"),
    ("--noglob-pathspecs", "GIT_NOGLOB_PATHSPECS", "literal"),
    ("--glob-pathspecs", "GIT_GLOB_PATHSPECS", "glob"),
    ("--icase-pathspecs", "GIT_ICASE_PATHSPECS", "icase"),
)
STEERING = ("GIT_CONFIG", "GIT_DIR", "GIT_WORK_TREE", *[variable for _, variable, _ in PATHSPEC_MODES])
REJECTED = Exit(False)  # for words that git refuses whatever the state


def is_true(value: str) -> bool:
    """As git reads a boolean."""
    return value.lower() not in ("false", "no", "off", "0", "")


class Invocation:
    """`root` is the work tree, and `git_dir` the repository if it isn't the one that git would find there."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._variables = _variables_of(call)
        self._given: list[tuple[str, str]] | None = None
        self._tests: list[Test] = []
        self._failure = self.unless([])
        self.root = _root_of(call)
        self.git_dir = ""
        if "GIT_DIR" in self._variables or "GIT_WORK_TREE" in self._variables:
            self._enter_named_repository()

    def _enter_named_repository(self) -> None:
        call, variables = self._call, self._variables
        found = self.folder.path if call.kind(self.folder.path) else self.root + "/.git"
        git_dir = self.git_dir = variables["GIT_DIR"] = call.path(variables.get("GIT_DIR") or found)
        if tree := variables.get("GIT_WORK_TREE"):
            self.root = variables["GIT_WORK_TREE"] = call.path(tree)
        elif tree := self.setting("core.worktree"):
            self.root = call.path(normal(tree, git_dir))
        else:  # With a repository alone, git takes the current directory for its work tree.
            self.root = git_dir if self.is_on("core.bare", default=False) else call.path(".")
        if not is_known(git_dir):
            self.root = git_dir
        named = self.folder.path
        self.git_dir = ""  # It stays so if git would find that repository at the root anyway.
        if named not in (self.folder.path, self.root + "/.git"):
            self.git_dir = named
        if not within(call.path("."), self.root):
            call.cwd = self.root

    # The repository, as it was before the command.

    @property
    def folder(self) -> GitFolder:
        from safeshell.host.git_folder import GitFolder  # lazy

        return GitFolder(self._call.disk.host, self.root, self.git_dir)

    @property
    def real(self) -> Git:
        return self._call.disk.host.git(self.root).with_directory(self.git_dir)

    # Settings.

    def settings(self, key: str, *signs: str) -> list[str]:
        """Each value of a key in lower case: from git's files, an earlier `git config`, and this call.

        git is asked only if its files hold one of the `signs`, or by default the key's last name.
        """
        may_be_stored = self.folder.may_set(*signs or [key.lower().rpartition(".")[2]])
        entries = (*(self.real.settings() if may_be_stored else []), *self._unstored())
        return [value for name, value in entries if name.lower() == key.lower()]

    def _unstored(self) -> list[tuple[str, str]]:
        if self._given is None:
            self._given = list(self._call.disk.journal.settings.items())
            if self._call.has("-c", "--config-env") or self._variables:
                from safeshell.programs.git.settings import beyond_files  # lazy

                self._given += beyond_files(self._call, self._variables)
        return self._given

    def given(self, key: str) -> str:
        """The value that the command itself gives to a key in lower case, or ""."""
        return dict(self._unstored()).get(key, "")

    def may_set(self, *signs: str) -> bool:
        """Whether a setting, in lower case and spelt as `key=value`, may hold one of these texts."""
        unstored = "".join([f"{key}={value}" for key, value in self._unstored()]).lower()
        return any(sign in unstored for sign in signs) or self.folder.may_set(*signs)

    def setting_names(self) -> list[str]:
        return [key.lower() for key, _ in (*self.real.settings(), *self._unstored())]

    def setting(self, key: str) -> str | None:
        values = self.settings(key)
        return values[-1] if values else None

    def is_on(self, key: str, default: bool) -> bool:
        """A value that we can't tell is taken to be the unusual one."""
        value = self.setting(key)
        if value is None:
            return default
        return is_true(value) if is_known(value) else not default

    # Refusals.

    def refuses_if(self, test: Test) -> None:
        """Notes a state in which git surely refuses the call. It is looked into only if something is at stake."""
        self._tests.append(test)

    def unless(self, tests: list[Test]) -> Callable[[GitStep], bool]:
        """A `refusal` for steps that don't happen if one of these tests holds, or if git refuses the call."""
        answers: list[bool] = []

        def is_refused(step: GitStep) -> bool:
            if not answers:
                from safeshell.programs.git.refusals import holds_before  # lazy

                answers.append(holds_before(step, self.real, [*self._tests, *tests]))
            return any(answers)

        return is_refused

    # Following the call.

    def effects(self) -> Effects:
        """Those of the subcommand, each tied to this call's repository and ways."""
        for effect in self._subcommand():
            if isinstance(effect, OnRepository):
                self._tie(effect)
            elif isinstance(effect, Start) and effect.cwd in (None, self.root):
                handed = {name: value for name, value in self._variables.items() if name in STEERING}
                effect.env = {**handed, **effect.env}
            yield effect

    def _tie(self, step: OnRepository) -> None:
        from safeshell.world.git_effects import GitStep, OnFiles  # lazy

        if isinstance(step, GitStep):
            step.git_dir = self.git_dir if step.root == self.root else ""
            step.refusal = step.refusal or self._failure
            step.failure = self._failure
        modes = [magic for _, variable, magic in PATHSPEC_MODES if is_true(self._variables.get(variable, ""))]
        if isinstance(step, OnFiles) and modes:
            from safeshell.world.pathspecs import with_magic  # lazy

            step.pathspecs = [with_magic(pathspec, modes) for pathspec in step.pathspecs]

    def _subcommand(self) -> Effects:
        call = self._call
        name, *args = call.operands
        for option in call.unlisted[:1]:  # It may take a value, so even the subcommand is in doubt.
            yield self.unknown(option)
        if name not in MODULES:
            from safeshell.programs.git.others import describe  # lazy

            yield from describe(call, self, name, args)
            return
        if name not in SUBCOMMANDS:
            __import__(f"safeshell.programs.git.{MODULES[name]}")
        spec, description = SUBCOMMANDS[name]
        inner = call.sub(args, spec, "prefixes")
        inner.name = name
        # To grep, -h means leaving out the names of files.
        if "--help" in inner.unlisted or ("-h" in inner.unlisted and name != "grep"):
            return
        _cancel_opposites(inner)
        given = [option for option, _ in inner.given]
        if "--pathspec-file-nul" in given and "--pathspec-from-file" not in given:
            yield REJECTED
            return
        if name in DESTRUCTIVE:
            yield from self.unknown_options(inner)
        yield from description(inner, self)

    def unknown_options(self, call: Call) -> Effects:
        for option in call.unlisted[:1]:
            yield self.unknown(call.name, option)

    def unknown(self, *words: str) -> GitStep:
        """The step for a subcommand, a verb or an option that we don't know."""
        from safeshell.world.git_effects import Unknown  # lazy

        return Unknown(self.root, " ".join(["git", *words]))


def _variables_of(call: Call) -> dict[str, str]:
    """The variables that steer git, with the global options that stand for them."""
    variables = call.assigned()
    inherited = {name: value for name, value in call.disk.host.environ.items() if name.startswith(STEERING)}
    if inherited:
        environment = call.environment()
        variables = {name: value for name, value in inherited.items() if name in environment} | variables
    if call.has("--bare"):
        variables.setdefault("GIT_DIR", ".")
    if call.has("--git-dir"):
        variables["GIT_DIR"] = call.value("--git-dir")
    if call.has("--work-tree"):
        variables["GIT_WORK_TREE"] = call.value("--work-tree")
    variables |= {variable: "1" for option, variable, _ in PATHSPEC_MODES if call.has(option)}
    return variables


def _root_of(call: Call) -> str:
    """The repository that git would find, or else the directory itself."""
    root = call.path(".")
    for path in lineage(root) if is_known(root) else ():
        if call.disk.kind(path + "/.git") or (path.endswith(".git") and call.disk.kind(path + "/HEAD")):
            root = path
            break
    return parent(root) if root.endswith("/.git") else root


def _cancel_opposites(call: Call) -> None:
    """git takes `--no-NAME` for nearly each `--NAME`, and the other way round. The later cancels the earlier."""
    if not call.unlisted and not any(name.startswith("--no-") for name, _ in call.given):
        return
    table = call.grammar.table
    given: list[tuple[str, str]] = []
    understood = set()
    for name, value in call.given:
        if name in call.unlisted:  # Only such a word can have been cut short.
            opposites = [call.grammar.lookup(_opposite(name))] if name.startswith("--") else []
        else:
            spellings = [word for word, option in table.items() if option.name == name and word.startswith("--")]
            opposites = [table.get(_opposite(word)) for word in spellings]
        if cancelled := [option.name for option in opposites if option]:
            given = [(other, its_value) for other, its_value in given if other not in cancelled]
            understood.add(name)
        given.append((name, value))
    call.given = given
    call.unlisted = [name for name in call.unlisted if name not in understood]


def _opposite(option: str) -> str:
    return "--" + option.removeprefix("--no-") if option.startswith("--no-") else "--no-" + option.removeprefix("--")
