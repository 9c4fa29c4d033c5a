"""pytest empties `--basetemp`, and may empty `--alluredir`. It runs all day, so it doesn't load the others' rows."""

from __future__ import annotations

from safeshell.base.paths import lineage, within
from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.programs.outputs import replaced_by_option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

TEMPORARY = "--basetemp"
REPORTS = "--alluredir"
CLEANING = "--clean-alluredir"
FILES = ("pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
PUNCTUATION = str.maketrans("\"',[]=", "      ")  # around an option in `addopts`


@program("pytest py.test", style="raw")
def pytest(call: Call) -> Effects:
    words = [*_configured(call), *call.environment().get("PYTEST_ADDOPTS", "").split(), *call.args]
    if any(word.startswith((TEMPORARY, CLEANING)) for word in words):
        from safeshell.programs.emptying.emptier import Emptier, Invocation  # lazy

        looking = "--collect-only|--co"
        temporary = Emptier("", TEMPORARY, unless=looking, makes="test*[0-9] test*current popen-gw*", refuses_cwd=True)
        results = "*-result.json *-container.json *-attachment.*"
        reports = Emptier("", REPORTS, when="if switched on", switch=CLEANING, makes=results)
        for tool in (temporary, reports):
            yield from Invocation(call.sub(words), tool).effects()
    yield from replaced_by_option(call)
    yield from run_of_tests(call)


def _configured(call: Call) -> list[str]:
    """Those options with their values, if a file of settings here or higher in the project has them."""
    folders = [folder for folder in lineage(call.cwd) if within(folder, call.disk.host.project or call.cwd)]
    for path in [f"{folder}/{name}" for folder in folders for name in FILES]:
        text = call.text(path) or ""
        if TEMPORARY in text or REPORTS in text or CLEANING in text:
            lines = [line for line in text.splitlines() if not line.lstrip().startswith(("#", ";"))]
            added = "\n".join(lines).partition("addopts")[2].translate(PUNCTUATION).split()
            pairs = zip(added, added[1:], strict=False)
            found = [f"{option}={value}" for option, value in pairs if option in (TEMPORARY, REPORTS)]
            if found := found + [word for word in added if word == CLEANING]:
                return found
    return []
