"""The variables that dotenv files give a program. Their secrets stay holes."""

from __future__ import annotations

import re

from safeshell.base.holes import is_known
from safeshell.host.settings_files import settings_text
from safeshell.known.settings_text import dotenv_variables
from safeshell.world.effects import Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

REFERENCE = re.compile(r"\$\{(\w+)(?::?-([^{}]*))?\}|\$(\w+)")
LONGEST_VALUE = 4_000  # characters, once references are filled in
OVERRIDING = ("-o", "--override", "--overload")


def in_files(call: Call, words: Iterable[str]) -> dict[str, str]:
    """The variables of those of the files that exist. The first file to set one wins."""
    variables: dict[str, str] = {}
    for word in words:
        variables = _in_file(call, word) | variables
    known = variables | call.environment()

    def referred_to(found: re.Match[str]) -> str:
        return known.get(found[1] or found[3]) or found[2] or ""

    return {name: REFERENCE.sub(referred_to, value[:LONGEST_VALUE]) for name, value in variables.items()}


def _in_file(call: Call, word: str) -> dict[str, str]:
    if call.kind(word) != "file":
        return {}
    text = call.text(word) or ""
    origin = call.disk.entry(call.path(word)).origin
    if origin and not is_known(text) and not call.disk.journal.is_exact(text):
        # The strict profile hides the whole file, and that mustn't make it miss production.
        text = call.disk.journal.hidden.hide(origin, settings_text(call.disk.host, origin) or "")
    return dotenv_variables(text)


def handing_on(effects: Effects, variables: dict[str, str]) -> Effects:
    """The effects, with these variables for whatever they start."""
    for effect in effects:
        if isinstance(effect, Start):
            effect.env = {**variables, **effect.env}
        yield effect


def from_options(call: Call, words: list[str]) -> dict[str, str]:
    """What a runtime's `--env-file` options add. A later file wins, and the environment outranks them all."""
    environment = call.environment()
    return {name: value for name, value in in_files(call, reversed(words)).items() if name not in environment}


def from_pipenv(call: Call) -> dict[str, str]:
    """Its file outranks the environment."""
    environment = call.environment()
    if environment.get("PIPENV_DONT_LOAD_ENV", "").lower() not in ("", "0", "false", "no", "off"):
        return {}
    return in_files(call, [environment.get("PIPENV_DOTENV_LOCATION") or ".env"])


def cascade(stage: str, base: str = ".env") -> list[str]:
    """The files that dotenv-rails, AdonisJS, Next.js and Bun load, strongest first."""
    local = [] if stage in ("test", "testing") else [f"{base}.local"]
    return [f"{base}.{stage}.local", *local, f"{base}.{stage}", base]


def from_wrapper(call: Call, given: list[tuple[str, str]], has_verb: bool) -> dict[str, str]:
    """What dotenv, dotenvx, env-cmd or `uv run --env-file` adds for its command. `given` has all its options."""
    options: dict[str, list[str]] = {}
    for name, value in given:
        options.setdefault(name, []).append(value)
    files = options.get("--env-file") or options.get("-f") or options.get("-e") or [".env"]
    for stage in options.get("-c", []):
        files = [name for base in files for name in (f"{base}.{stage}.local", f"{base}.local", f"{base}.{stage}", base)]
    is_told_to_override = not options.keys().isdisjoint(OVERRIDING)
    usually_overrides = call.name == "env-cmd" or (call.name == "dotenv" and has_verb)  # That is Python's dotenv.
    variables = in_files(call, reversed(files) if is_told_to_override or call.name == "uv" else files)
    if not is_told_to_override and (not usually_overrides or "--no-override" in options):
        environment = call.environment()
        variables = {name: value for name, value in variables.items() if name not in environment}
    assignments = options.get("-v", []) if call.name == "dotenv" else options.get("--env", [])
    return variables | {name: value for name, _, value in (word.partition("=") for word in assignments)}


def printed(outer: Call, call: Call) -> str:
    """What `dotenv get NAME` or `dotenv -p NAME` prints, or with no name `dotenv list`. `call` follows the verb."""
    variables = from_wrapper(call, outer.given + call.given, has_verb=True)
    names = [value for option, value in outer.given if option == "-p"] or call.operands[:1]
    known = call.environment() | variables
    lines = [known.get(name, "") for name in names] or [f"{name}={value}" for name, value in variables.items()]
    return "".join([line + "\n" for line in lines])
