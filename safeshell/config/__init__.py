"""The settings that the policy runs with: the managed file, then the user's, then the project's."""

from __future__ import annotations

from safeshell.base.paths import parent
from safeshell.host import FileError, locations
from safeshell.system import MANAGED_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal

    from safeshell.base.verdict import Verdict
    from safeshell.host import Host

    Profile = Literal["default", "strict"]
    Parser = Literal["native", "bashlex"]
    Approve = Literal["never", "read-only"]
    OnLoss = Literal["ask", "snapshot"]

MANAGED_FILE = MANAGED_FOLDER + "/config.toml"  # No variable moves it, since the user and the project can set those.
PROJECT_FILE = ".safeshell.toml"


class CustomRule:
    """Stops `program` when its operands start with `subcommand` and it has all of `flags`."""

    def __init__(
        self, id: str, program: str, subcommand: Sequence[str], flags: Sequence[str], verdict: Verdict, message: str
    ) -> None:
        self.id = id
        self.program = program
        self.subcommand = subcommand
        self.flags = flags
        self.verdict = verdict
        self.message = message


class Allowance:
    """An `[[allow]]` entry. It lets `rule` through on `paths`, or on what `command` would be stopped for in `cwd`."""

    def __init__(self, rule: str, paths: Sequence[str] = (), command: str = "", cwd: str = "") -> None:
        self.rule = rule
        self.paths = paths
        self.command = command
        self.cwd = cwd


class Config:
    """The settings, with their defaults. Path patterns are globs: absolute, from `~`, or relative to the project."""

    def __init__(
        self,
        *,
        profile: Profile = "default",
        parser: Parser = "native",
        approve: Approve = "never",
        on_loss: OnLoss = "ask",
        protected_paths: Sequence[str] = (),
        disposable_paths: Sequence[str] = (),
        protected_branches: Sequence[str] = (),
        wrappers: Sequence[str] = (),
        audit: bool = True,
        audit_mcp: bool = False,
        undo: bool = True,
        undo_max_mb: int = 200,
        undo_max_files: int = 10_000,
        undo_days: int = 14,
        undo_store_mb: int = 2_000,
        may_allow: bool = True,
        may_pause: bool = True,
        may_loosen: bool = True,
        rules: Mapping[str, Verdict] | None = None,
        custom: Sequence[CustomRule] = (),
        allow: Sequence[Allowance] = (),
        locked: Sequence[str] = (),
        is_profile_fixed: bool = False,
        is_floor_broken: bool = False,
        problems: Sequence[str] = (),
        ignored: Sequence[str] = (),
        lapsed: str = "",
    ) -> None:
        self.profile = profile
        self.parser = parser
        self.approve = approve
        self.on_loss = on_loss
        self.protected_paths = protected_paths
        self.disposable_paths = disposable_paths
        self.protected_branches = protected_branches
        self.wrappers = wrappers
        self.audit = audit
        self.audit_mcp = audit_mcp
        self.undo = undo
        self.undo_max_mb = undo_max_mb
        self.undo_max_files = undo_max_files
        self.undo_days = undo_days
        self.undo_store_mb = undo_store_mb
        self.may_allow = may_allow
        self.may_pause = may_pause
        self.may_loosen = may_loosen
        self.rules = rules or {}
        self.custom = custom
        self.allow = allow
        self.locked = locked  # the rules that the managed file fixes
        self.is_profile_fixed = is_profile_fixed  # at "strict", by that file
        self.is_floor_broken = is_floor_broken  # whether that file has problems
        self.problems = problems  # what is wrong with the files, each naming the place and the likely fix
        self.ignored = ignored  # what a file sets in vain, for want of trust or because of the floor
        self.lapsed = lapsed  # a sentence, if the project's file has changed since it was trusted

    @property
    def may_stop_releases(self) -> bool:
        """Whether a rule about releases may be on. If not, no call needs to be looked at for them."""
        return self.profile == "strict" or any(rule.startswith("release.") for rule in self.rules)

    def drop_personal_consent(self) -> None:
        """For answers that must be the same for everyone: no grant and no pause counts."""
        self.may_allow = self.may_pause = False


def load(host: Host, *, file: str | None = None, write: bool = True) -> Config:
    """Never raises: a broken file gives `problems`, and what is valid in it may only tighten.

    `file` stands in for the user's and the project's, as the user's own. With `write`, the result is cached.
    """
    try:
        if not file and not any(is_there(host, path) for path in (MANAGED_FILE, user_file(host), project_file(host))):
            return Config()
        from safeshell.config.files import config_from, find_layers  # circular

        return config_from(host, find_layers(host, file), write)
    except Exception as error:
        config = Config(problems=[f"The configuration could not be loaded: {error!r}"])
        if is_there(host, MANAGED_FILE):
            config.is_floor_broken = True
            config.drop_personal_consent()
        return config


def require(host: Host, *, profile: str | None = None, parser: str | None = None) -> Config:
    """For the API: writes nothing, lets the arguments outrank the files, and raises ValueError on a problem."""
    config = load(host, write=False)
    if config.problems:
        raise ValueError("\n".join(config.problems))
    if profile is not None or parser is not None:
        from safeshell.config.schema import outrank  # lazy

        outrank(config, profile, parser)
    return config


def user_file(host: Host) -> str:
    return locations.config_dir(host) + "/config.toml"


def project_file(host: Host) -> str:
    """Empty outside a project."""
    return f"{host.project}/{PROJECT_FILE}" if host.project else ""


def is_there(host: Host, path: str) -> bool:
    """A file that we can't see counts if we can see its folder. A home that is closed to us is just not ours."""
    try:
        return bool(host.kind(path))
    except FileError:
        pass
    try:
        return bool(host.kind(parent(path)))
    except FileError:
        return False
