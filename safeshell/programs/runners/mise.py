"""mise and its tasks, and tools that are called like it to provide an environment."""

from __future__ import annotations

from safeshell.base.holes import quote
from safeshell.programs import program
from safeshell.programs.runners.taskfiles import nearest
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = "-C|--cd= -c|--command|--run= -j|--jobs= -E|--env= -n|--dry-run"
TASK_FILES = ("mise.toml", ".mise.toml", ".config/mise.toml", "mise/config.toml", ".mise/config.toml")


@program("mise rtx nix nix-shell aws-vault", OPTIONS)
def mise(call: Call) -> Effects:
    verb, *rest = call.operands or [""]
    cwd = call.value("--cd") or None
    command = call.value("--command")
    if call.has("--command") and call.name == "nix":  # To nix, it is a program, and the rest are its arguments.
        yield Run(call.args[call.args.index(command) :] if command in call.args else [])
    elif call.has("--command"):
        yield Code(cwd=cwd).of("shell", command).as_last()
    elif verb in ("exec", "x"):  # A tool or a profile is named first.
        yield Run(call.operands[call.dashes :] if call.dashes else rest[1:], cwd=cwd).as_last()
    elif verb == "which":
        yield Run(call.operands)
    elif verb in ("run", "r") and rest and not call.has("--dry-run"):
        yield from _run_task(call, cwd or ".", name=rest[0], args=rest[1:])


def _run_task(call: Call, start: str, name: str, args: list[str]) -> Effects:
    path = nearest(call, TASK_FILES, start)
    if path and (script := _task_script(call.text(path) or "", name)) is not None:
        # A task runs in the project, which is above the folders in a name such as `.config/mise.toml`.
        root = path.removesuffix(max(filter(path.endswith, TASK_FILES), key=len))
        text = " ".join([script, *map(quote, args)])
        yield Code(cwd=root).of("shell", text, path=path, label=f"mise run {name}")


def _task_script(toml: str, name: str) -> str | None:
    """The task as shell code, after the tasks that it depends on. None if the file has no such task, or is broken."""
    import tomllib  # lazy

    try:
        task = tomllib.loads(toml)["tasks"][name]
        if not isinstance(task, dict):
            task = {"run": task}
        dependencies = [f"mise run {other}" for other in _as_list(task.get("depends", []))]
        return "\n".join([*dependencies, *_as_list(task.get("run", []))]).rstrip()
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
