"""What comes back from a line that make or just hands to the shell. It travels through a file on `call.disk`."""

from __future__ import annotations

from safeshell.base.holes import is_known, taints, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.languages.recipe_shell import Computed, RecipeShell
    from safeshell.world.call import Call
    from safeshell.world.effects import Code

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


def output_of(
    shell: RecipeShell, call: Call, command: str, label: str, args: Sequence[str] = ()
) -> Computed[list[str]]:
    """Follows the command, and gives all that it may print."""
    file = scratch_file(call)
    code = shell.run(command if call.disk.place else _with_system_name(command, call.disk.host.bsd), label, args)
    code.text = f"exec >{file}\n{code.text}"
    code.capture = True
    yield code
    outputs = sorted({entry.text for entry in call.disk.versions(call.path(file)) if entry.kind})
    if 0 < len(outputs) <= MAX_OUTPUTS and (len(outputs) == 1 or all(map(is_known, outputs))):
        return outputs
    return [taints("".join(outputs)) or unknown(command)]


def surely_fails(call: Call, code: Code) -> Computed[bool]:
    """Follows the code, and gives whether it fails whichever way it goes."""
    text = code.text or ""
    file = scratch_file(call)
    would_take_in_more = "<<" in text or text.endswith("\\")
    may_set_errexit = "set " in text  # which has no effect before `||`
    if would_take_in_more or may_set_errexit or call.kind(file):
        yield code
        return False
    code.text = f"(\n:; {text}\n) || : >{file}"
    yield code
    return all(entry.kind for entry in call.disk.versions(call.path(file)))
