"""go: `generate` runs the commands in comments, and `mod vendor` empties its folder."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.outputs import replaced_by_option
from safeshell.world.effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("go", "-C=", "ordered")
def go(call: Call) -> Effects:
    if call.has("-C"):
        call.cwd = call.path(call.value("-C"))
    verb, *rest = call.operands or [""]
    if verb == "generate":
        from safeshell.programs.runners.go_generate import generate  # lazy

        yield from generate(call, rest)
    elif verb in ("mod", "work") and rest[:1] == ["vendor"]:
        folder = call.sub(rest, "-o|--o=", "words").value("-o")
        if call.kind(folder) and not call.kind(f"{folder}/modules.txt"):  # With that file, it is an earlier run's.
            yield Delete(folder, recursive=True)
    elif verb in ("run", "tool"):
        from safeshell.programs.unrecognised import guess  # lazy

        yield from guess(call, ())
    else:
        yield from replaced_by_option(call)
    if verb == "test":
        from safeshell.programs.databases.suites import run_of_tests  # lazy

        yield from run_of_tests(call)
