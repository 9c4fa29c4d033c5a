"""The shell to which make or just hands a line."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote
from safeshell.base.paths import basename
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Mapping, Sequence
    from typing import TypeVar

    from safeshell.languages.settings_file import SettingsFile
    from safeshell.world.call import Call
    from safeshell.world.effects import Effect

    T = TypeVar("T")
    Computed = Generator[Effect, None, T]  # a value, and the effects of working it out

# The options that we need not hand to a shell's description, with the settings that they stand for.
PLAIN_OPTIONS = {"-c": "", "-cu": "nounset", "-uc": "nounset"}
GUARD_WORDS = ("exit", "false", "test ", "[ ")  # A line without one is not worth asking how it ends.


class RecipeShell:
    """`words` come before the line, as `sh -c` does. `file` is where the lines were written."""

    def __init__(
        self,
        words: list[str],
        file: str,
        env: Mapping[str, str | None],
        cwd: str | None = None,
        settings: SettingsFile | None = None,
    ) -> None:
        self._settings = settings
        self._words = words
        self._file = file
        self._env = env
        self._cwd = cwd

    def identity(self) -> str:
        """The same for two shells that do the same with any line."""
        return repr((self._words, self._env, self._cwd))

    def run(self, line: str, label: str, args: Sequence[str] = ()) -> Code:
        """`args` start with `$0`."""
        program, *options = self._words or [""]
        settings = self._settings
        file = settings.path if settings and settings.is_behind(" ".join([line, *args]), self._env) else self._file
        is_sh = basename(program) in ("sh", "bash") or not is_known(program)
        if is_sh and " ".join(options) in PLAIN_OPTIONS:
            shell_options = f"{'bash' if basename(program) == 'bash' else 'sh'}:{PLAIN_OPTIONS[options[0]]}"
            env = {**self._env, "SHELLOPTS": shell_options, "0": args[0] if args else program}
            return Code(args[1:], cwd=self._cwd, env=env).of("shell", line, path=file, label=label)
        words = [program if is_known(program) else "sh", *options, line, *args]
        return Code(cwd=self._cwd, env=self._env).of("shell", " ".join(map(quote, words)), path=file, label=label)

    def run_checked(self, call: Call, line: str, label: str, args: Sequence[str] = ()) -> Computed[bool]:
        """Follows the line, and gives whether it surely fails."""
        code = self.run(line, label, args)
        if not any(word in line for word in GUARD_WORDS):
            yield code
            return False
        from safeshell.languages.recipe_results import surely_fails  # lazy

        return (yield from surely_fails(call, code))
