"""The settings that the policy runs with: the user's file, then the project's."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.host import locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from safeshell.base.verdict import Verdict
    from safeshell.host import Host

    Source = tuple[str, str | None, bool]  # a file's path, its text if it can be read, and whether it is trusted

PROJECT_FILE = ".safeshell.toml"
PINS = "trusted.json"
SIZE = 100_000  # bytes of one file
SLOTS = 251  # Projects share this many quick forms, so that none ever needs clearing away.


class CustomRule:
    """Stops `program` when its operands start with `subcommand` and it has all of `flags`."""

    def __init__(
        self, id: str, program: str, subcommand: Sequence[str], flags: Sequence[str], verdict: Verdict, message: str
    ) -> None:
        self.id, self.program, self.subcommand, self.flags = id, program, subcommand, flags
        self.verdict, self.message = verdict, message


class Config:
    """The defaults. Path patterns are globs: absolute, from `~`, or relative to the project."""

    profile = "default"
    parser = "native"
    rules: Mapping[str, Verdict] = {}
    protected_paths: Sequence[str] = ()
    disposable_paths: Sequence[str] = ()
    protected_branches: Sequence[str] = ()
    wrappers: Sequence[str] = ()
    custom: Sequence[CustomRule] = ()
    approve = "never"
    on_loss = "ask"
    undo = True
    undo_max_mb = 200
    undo_max_files = 10_000
    undo_days = 14
    undo_store_mb = 2_000
    audit = True
    audit_mcp = False
    problems: Sequence[str] = ()  # what is wrong with the files, each naming the place and the likely fix
    ignored: Sequence[str] = ()  # what the project's file sets in vain, for want of trust


def load(host: Host, *, file: str | None = None, write: bool = True) -> Config:
    """Never raises: a broken file gives `problems`, and what is valid in it may only tighten.

    `file` stands in for both files and is trusted. With `write`, the result is kept in a form that is quick to read.
    """
    config = Config()
    try:
        if found := sources(host, file):
            settings = _settings(host, found, write)
            vars(config).update(settings, custom=[CustomRule(**rule) for rule in settings.get("custom", ())])
    except Exception as error:
        config.problems = [f"The configuration could not be loaded: {error!r}"]
    return config


def require(host: Host, **choices: str | None) -> Config:
    """For the API: writes nothing, lets `choices` outrank the files, and raises ValueError on a problem."""
    config = load(host, write=False)
    if config.problems:
        raise ValueError("\n".join(config.problems))
    if chosen := {key: value for key, value in choices.items() if value is not None}:
        from safeshell.config.schema import validate  # lazy

        settings, problems = validate(chosen)
        if problems:
            raise ValueError("\n".join(problems))
        vars(config).update(settings)
    return config


def files(host: Host) -> list[str]:
    """Where the user's file goes and, in a project, the project's."""
    users = locations.config_dir(host) + "/config.toml"
    return [users, f"{host.project}/{PROJECT_FILE}"] if host.project else [users]


def sources(host: Host, file: str | None = None) -> list[Source]:
    """The files that apply, in order."""
    paths = [file] if file else files(host)
    texts = {path: host.read(path, SIZE + 1) for path in paths if file or host.kind(path)}
    return [(path, text, path == paths[0] or pins(host).get(path, False) == text) for path, text in texts.items()]


def pins(host: Host) -> dict[str, str]:
    """Each trusted project file, with the text that it had then."""
    return _state(host, PINS)


def _state(host: Host, name: str) -> dict[str, Any]:
    try:
        return dict(jsontext.loads(host.read(f"{locations.state_dir(host)}/{name}", -1) or "{}"))
    except (ValueError, TypeError):
        return {}


def _settings(host: Host, found: list[Source], write: bool) -> dict[str, Any]:
    """Importing tomllib would double a hook's cost, so the outcome is kept beside all that it was made from."""
    from safeshell import __version__  # lazy

    installed = host.stat(__file__)  # Two installs from git can have one version but different rules.
    inputs = [__version__, installed and installed.st_ctime_ns, *map(list, found)]
    name = f"config-{int.from_bytes(found[-1][0].encode(errors='replace')) % SLOTS}.json"
    kept = _state(host, name)
    if kept.get("inputs") != inputs:
        from safeshell.config.layers import combine  # circular

        kept = {"inputs": inputs, "settings": combine(found)}
        if write and not kept["settings"]["problems"]:  # A broken one may be a link to anything, such as a key.
            try:
                locations.write_state(host, name, jsontext.dumps(kept))
            except OSError:
                pass
    return dict(kept["settings"])
