"""The shell to which make or just hands a line, and what comes back from it."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote, taints, unknown
from safeshell.base.paths import basename
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Mapping, Sequence
    from typing import TypeVar

    from safeshell.world.call import Call
    from safeshell.world.effects import Effect

    T = TypeVar("T")
    Computed = Generator[Effect, None, T]  # a value, and the effects of working it out

# The options that we need not hand to a shell's description, with the settings that they stand for.
PLAIN_OPTIONS = {"-c": "", "-cu": "nounset", "-uc": "nounset"}
MAX_OUTPUTS = 4


def scratch_file(call: Call) -> str:
    """A new path, for text that the runner only passes on."""
    return f"/tmp/recipe-text-{call.disk.journal.count}"


def _with_system_name(command: str, is_mac: bool) -> str:
    """Many files branch on `uname` or `uname -s`, so those give way to an `echo` of what they print."""
    before, found, after = command.partition("uname")
    after = after.removeprefix(" -s")
    starts_a_command = before.rstrip()[-1:] in ("", "(", "`") or before.endswith("-c '")
    is_whole = not after.strip() or after.lstrip().startswith(("|", ")", "`", "'", "2>"))
    if found and starts_a_command and is_whole:
        return f"{before}echo {'Darwin' if is_mac else 'Linux'} {after}"
    return command


class RecipeShell:
    """`words` come before the line, as `sh -c` does. `file` is where the lines were written."""

    def __init__(self, words: list[str], file: str, env: Mapping[str, str | None], cwd: str | None = None) -> None:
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
        is_sh = basename(program) in ("sh", "bash") or not is_known(program)
        if is_sh and " ".join(options) in PLAIN_OPTIONS:
            settings = f"{'bash' if basename(program) == 'bash' else 'sh'}:{PLAIN_OPTIONS[options[0]]}"
            env = {**self._env, "SHELLOPTS": settings, "0": args[0] if args else program}
            return Code(args[1:], cwd=self._cwd, env=env).of("shell", line, path=self._file, label=label)
        words = [program if is_known(program) else "sh", *options, line, *args]
        return Code(cwd=self._cwd, env=self._env).of("shell", " ".join(map(quote, words)), path=self._file, label=label)

    def output_of(self, call: Call, command: str, label: str, args: Sequence[str] = ()) -> Computed[list[str]]:
        """Follows the command, and gives all that it may print. That comes back through a file on `call.disk`."""
        file = scratch_file(call)
        code = self.run(command if call.disk.place else _with_system_name(command, call.disk.host.bsd), label, args)
        code.text = f"exec >{file}\n{code.text}"
        code.capture = True
        yield code
        outputs = sorted({entry.text for entry in call.disk.versions(call.path(file)) if entry.kind})
        if 0 < len(outputs) <= MAX_OUTPUTS and (len(outputs) == 1 or all(map(is_known, outputs))):
            return outputs
        return [taints("".join(outputs)) or unknown(command)]
