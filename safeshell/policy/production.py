"""Decides whether a change reaches what is plainly production, plainly a local test database, or neither."""

from __future__ import annotations

from safeshell.base.addresses import is_loopback
from safeshell.base.holes import is_known, labels
from safeshell.base.paths import basename, normal
from safeshell.known.stages import SERVICES, THROWAWAY, outline, says_production, says_tests
from safeshell.policy.databases import GATEWAYS
from safeshell.programs.databases.suites import is_runner
from safeshell.world.database_effects import RunTests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import ChangeData
    from safeshell.world.trace import Trace

HOSTED_ENGINES = ("snowflake", "bigquery", "spark", "trino", "oracle")  # With no host given, they use a stored one.
CONTAINER = "the container "  # how the name of such a place starts
KEYS_IN_A_STORE = ("--secret-id", "--name")  # Unlike a file's path, all of `prod/db` tells.
SETTINGS_BYTES = 256_000  # of a kubeconfig or a fly.toml that are searched


def sign_of_production(trace: Trace, effect: ChangeData) -> str:
    """What says that the target is production, in words for a reason, or ""."""
    database = effect.database
    place = effect.at.frame.place
    if database.is_scratch or _is_left_to_a_runner(trace, effect):
        return ""
    if says_production(database.host):
        return f"the host is {database.host}"
    name = basename(database.path) or database.name
    if says_production(name):
        return f"the database is {name}"
    if place and not place.throwaway and says_production(place.name):
        return f"it runs in {place.name}"
    is_test_database = bool(name) and is_for_tests(effect) and not place
    if says_production(database.environment) and not is_test_database:
        return f"the environment is {database.environment}"
    if is_test_database and name in trace.request.text:
        return ""  # A gateway's variables outrank a settings file, but not the command's own words.
    for call in _gateways(trace, effect):
        for destination in filter(says_production, _destinations(call)):
            return f"{call.name} is pointed at {destination}"
    return ""


def insist_on_settings(trace: Trace) -> None:
    """Raises FileError if a settings file that the command reads is closed to us, as it may name the target."""
    for path, text in trace.journal.settings_texts.items():
        if text is None:
            trace.host.read(path, 1)


def is_for_tests(effect: ChangeData) -> bool:
    """Whether the target is on this machine, and says that it is there to be thrown away."""
    database = effect.database
    place = effect.at.frame.place
    if database.is_scratch:
        return True
    if (place and not place.name.startswith(CONTAINER)) or database.engine in HOSTED_ENGINES:
        return False
    if database.path:
        return says_tests(basename(database.path).rpartition(".")[0]) or database.is_tests_own
    return _is_local(database.host) and (says_tests(database.name, THROWAWAY) or database.is_tests_own)


def _is_local(host: str) -> bool:
    is_test_service = "." not in host and says_tests(host)
    return is_known(host) and (host[:1] in ("", "/") or is_loopback(host) or host in SERVICES or is_test_service)


def _is_left_to_a_runner(trace: Trace, effect: ChangeData) -> bool:
    """A script called `test` may point its runner elsewhere, so where we see the runner start, that is what counts."""
    if not isinstance(effect, RunTests) or not effect.is_script:
        return False
    return any(at.span == effect.at.span and is_runner(call) for call, at in trace.calls)


def _gateways(trace: Trace, effect: ChangeData) -> list[Call]:
    """Those through which the change is made, or whose output is its URL.

    All the calls of a script share a span, so there its words must tell.
    """
    found = []
    printers = {label.partition(" ")[0] for label in labels(effect.database.host + effect.database.name)}
    program = basename(effect.at.words[0]) if effect.at.words else ""
    for call, at in trace.calls:
        if call.name in GATEWAYS and call.name in printers:
            found.append(call)
        elif call.name in GATEWAYS and at.span == effect.at.span:
            is_typed = at.frame.text == trace.request.text
            is_named = bool(program) and program in map(basename, " ".join(at.words).split())
            if is_typed or is_named:
                found.append(call)
    return found


def _destinations(call: Call) -> list[str]:
    """The names that a gateway's options give, or else the one that it has stored."""
    options = GATEWAYS[call.name].split()
    names = {}
    for word, following in zip(call.args, [*call.args[1:], ""], strict=False):
        if word == "--":
            break
        option, has_value, value = word.partition("=")
        if option in options:
            names[option] = value if has_value else following
    stored = ""
    if call.name in ("kubectl", "oc") and names.keys().isdisjoint(("--context", "--cluster", "--kubeconfig")):
        paths = call.disk.host.environ.get("KUBECONFIG") or f"{call.disk.host.home}/.kube/config"
        stored = _stored(call, paths.partition(":")[0], "current-context:")
    elif call.name in ("fly", "flyctl") and not names:
        stored = _stored(call, "fly.toml", "app =")
    given = [name if option in KEYS_IN_A_STORE else basename(name) for option, name in names.items()]
    return [*given, outline(stored)]


def _stored(call: Call, word: str, key: str) -> str:
    """The value on the line that starts with the key."""
    text = call.disk.host.read(normal(word, call.cwd), SETTINGS_BYTES) or ""
    return next((line.removeprefix(key) for line in text.splitlines() if line.startswith(key)), "")
