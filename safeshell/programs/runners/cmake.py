"""`cmake -E`: portable forms of the file commands. Configuring and building empty no folder, even with `--fresh`."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

COMMANDS = {
    "rm": "rm",
    "remove": "rm",
    "remove_directory": "rm -r",
    "rename": "mv -T",
    "copy": "cp",
    "copy_if_different": "cp",
    "copy_directory": "cp -rT",
    "create_symlink": "ln -sfn",
    "make_directory": "mkdir -p",
    "cat": "cat",
    "env": "env",
    "environment": "printenv",
    "chdir": "env -C",
    "time": "time",
}


@program("cmake", style="raw")
def cmake(call: Call) -> Effects:
    match call.args:
        case ["-E", name, *words] if name in COMMANDS:
            yield Run([*COMMANDS[name].split(), *words]).as_last()
