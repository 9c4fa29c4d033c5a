"""pytest empties the folder that `--basetemp` names. It runs all day, so it doesn't load the other tools' rows."""

from __future__ import annotations

from safeshell.base.paths import lineage, within
from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.programs.outputs import replaced_by_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTION = "--basetemp"
FILES = ("pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
PUNCTUATION = str.maketrans("\"',[]", "     ")  # around an option in `addopts`


@program("pytest py.test", style="raw")
def pytest(call: Call) -> Effects:
    words = [*_configured(call), *call.environment().get("PYTEST_ADDOPTS", "").split(), *call.args]
    if any(word.startswith(OPTION) for word in words):
        from safeshell.programs.emptying.emptier import Emptier, Invocation  # lazy

        tool = Emptier(
            "", OPTION, unless="--collect-only|--co", makes="test*[0-9] test*current popen-gw*", refuses_cwd=True
        )
        yield from Invocation(call.sub(words), tool).effects()
    yield from replaced_by_option(call)
    yield from run_of_tests(call)


def _configured(call: Call) -> list[str]:
    """The option and its value, if a file of settings here or higher in the project has them."""
    folders = [folder for folder in lineage(call.cwd) if within(folder, call.disk.host.project or call.cwd)]
    for path in [f"{folder}/{name}" for folder in folders for name in FILES]:
        text = call.data(path) or ""
        if OPTION in text:
            lines = [line for line in text.splitlines() if not line.lstrip().startswith(("#", ";"))]
            _, _, added = "\n".join(lines).partition("addopts")
            _, found, rest = added.partition(OPTION)
            if found:
                return [OPTION, *rest.removeprefix("=").translate(PUNCTUATION).split()[:1]]
    return []
