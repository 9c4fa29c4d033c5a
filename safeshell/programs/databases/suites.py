"""Test suites, which write to whatever database they are given. This is on the path of every test run."""

from __future__ import annotations

from safeshell.base.holes import show
from safeshell.host import FileError
from safeshell.programs import program
from safeshell.world.database_effects import Database, RunTests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

PLAIN_RUNNERS = "jest mocha ava jasmine rspec cucumber phpunit pest paratest behat behave nose2 unittest gotestsum"
RUNNERS = (*PLAIN_RUNNERS.split(), "pytest", "py.test", "vitest")
# What `test` does is up to the project.
SCRIPT_RUNNERS = "npm pnpm yarn make gmake just composer pdm pipenv hatch rye pixi".split()
VERBS = ("test", "tests", "spec", "e2e", "nextest")
OTHER_SPELLINGS = (("npm", "t"), ("cargo", "t"), ("rails", "t"), ("mvn", "verify"), ("mvnw", "verify"))
ONLY_LOOKING = frozenset("--version --collect-only --co --listTests --list-tests --list --dry-run --no-run".split())
# Their own settings files choose the database, so those are always read.
CONFIGURED = """rspec cucumber rails rake phpunit pest paratest artisan sail mix manage.py django-admin django mvn mvnw
    gradle gradlew""".split()
DOTENV_FILES = (".env", ".env.local", ".env.test", ".env.test.local")
DOTENV_BYTES = 256_000
TELLING_NAMES = ("URL", "URI", "HOST", "ENV", "DATABASE", "DB", "SETTINGS", "PROFILES")  # parts of variables' names


@program(f"{PLAIN_RUNNERS} cypress", style="raw")
def runner(call: Call) -> Effects:
    from safeshell.programs.unrecognised import guess  # lazy

    yield from guess(call, ())
    yield from run_of_tests(call)


def run_of_tests(call: Call) -> Effects:
    """For any program that may run tests. It yields nothing if this call doesn't."""
    if _runs_tests(call):
        yield from _on_databases(call, is_script=not is_runner(call))


def script_of_tests(call: Call) -> Effects:
    """For a program that knows by itself that it starts the project's tests."""
    return _on_databases(call, is_script=True)


def _on_databases(call: Call, is_script: bool) -> Effects:
    if call.name in CONFIGURED or _may_mention_production(call):
        from safeshell.programs.databases.targets import databases_of  # lazy

        for database in databases_of(call, is_test_run=True):
            yield RunTests(database, is_script, has_lead=True)
    else:
        yield RunTests(Database(), is_script, has_lead=False)


def is_runner(call: Call) -> bool:
    """Whether the call runs tests itself, and not through a script of the project's."""
    return call.name not in SCRIPT_RUNNERS and _runs_tests(call)


def _runs_tests(call: Call) -> bool:
    """It is a test runner, or its verb is such as `test`, `test:unit` or `run e2e`."""
    if not ONLY_LOOKING.isdisjoint(call.args) or "--help" in call.args:
        return False
    if call.name in ("node", "tsx"):
        return "--test" in call.args
    words = [word for word in call.operands or call.args if word[:1] != "-" and "=" not in word]
    verbs = [word for word in words if word not in ("run", "run-script", "artisan", "clean")]
    verb = "".join(verbs[:1]).replace("-", ":").partition(":")[0]
    if call.name == "cypress":
        return words[:1] in (["run"], ["open"])
    if call.name in ("nyc", "c8"):  # They measure the coverage of a runner.
        return any(word in RUNNERS for word in words)
    if call.name == "rake" and not call.args:  # Its default task.
        return True
    if call.name in ("gradle", "gradlew"):  # as in `:app:integrationTest`
        return any(word.endswith(("Test", ":test")) or word in ("test", "check") for word in words)
    return call.name in RUNNERS or verb in VERBS or (call.name, verb) in OTHER_SPELLINGS


def _may_mention_production(call: Call) -> bool:
    """A quick test, which spares nearly every run the reading of its settings. It may say yes in vain."""
    assigned = "\n".join(call.assigned().values())
    if call.disk.journal.hides_in(assigned):
        return True
    environ = call.disk.host.environ
    texts = [show(assigned), *[word for word in call.args if word.startswith("-") or "settings" in word]]
    texts += [value for name, value in environ.items() if any(part in name for part in TELLING_NAMES)]
    for name in DOTENV_FILES:
        entry = call.disk.entry(call.path(name))
        try:
            stored = call.disk.host.read(entry.origin, DOTENV_BYTES) if entry.kind == "file" and entry.origin else ""
        except FileError:
            return True
        texts += [stored or "", entry.text]
    text = "\n".join(texts).lower()
    return "prod" in text or "prd" in text
