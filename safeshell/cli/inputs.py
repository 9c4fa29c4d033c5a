"""What the judging commands take in: their shared options, and a command."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING

import click

from safeshell import config as configuration
from safeshell.api import judge
from safeshell.cli.output import warn
from safeshell.config import Config
from safeshell.config.schema import PARSERS, PROFILES, outrank
from safeshell.host import Host
from safeshell.system import os
from safeshell.world.requests import SHELLS, ShellCommand
from safeshell.world.trace import Judgement

if TYPE_CHECKING:
    from safeshell.world.requests import ShellName

JSON_LINES = click.File(encoding="utf-8-sig", errors="surrogateescape")
OPTIONS = (
    click.option("--cwd", type=click.Path(exists=True, file_okay=False), default=".", help="Act as if started here."),
    click.option("--config", "file", type=click.Path(exists=True, dir_okay=False), help="Use only this file, as is."),
    click.option("--profile", type=click.Choice(PROFILES, case_sensitive=False), help="Outranks the configuration."),
    click.option("--parser", type=click.Choice(PARSERS, case_sensitive=False), help="Outranks the configuration."),
)
shell_option = click.option(
    "--shell", type=click.Choice(SHELLS, case_sensitive=False), default="bash", help="The shell that would run it."
)


class TakesCommand(click.Command):
    """Says what went wrong when the shell command was not quoted."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.BadParameter:
            raise
        except click.UsageError as error:
            hint = f"A command is one argument: {ctx.command_path} 'rm -rf notes'"
            raise click.UsageError(f"{error.format_message()}\n{hint}", ctx) from None


class Checker:
    """Judges commands as the options say, and writes nothing."""

    def __init__(self, cwd: str, file: str | None, profile: str | None, parser: str | None) -> None:
        self.cwd = cwd
        self.file = file
        self.profile = profile
        self.parser = parser
        self._configs: dict[str, Config] = {}  # by project

    def host(self, cwd: str = "") -> Host:
        """`cwd` is absolute, or from the folder that `--cwd` names."""
        return Host(os.path.join(self.cwd, os.path.expanduser(cwd)))

    def config(self, host: Host | None = None, lenient: bool = False) -> Config:
        """A broken file is an error. If `lenient` it is a warning, and is read as the hook would read it."""
        host = host or self.host()
        if host.project not in self._configs:
            config = configuration.load(host, file=self.file, write=False)
            if config.problems and not lenient:
                raise click.ClickException("\n".join(config.problems))
            warn([*config.problems, *config.ignored])
            outrank(config, self.profile, self.parser)
            self._configs[host.project] = config
        return self._configs[host.project]

    def check_config(self) -> None:
        """Fails now if a file is broken, before any output and even if there is nothing to judge."""
        self.config()

    def judge(self, command: str, host: Host | None = None, shell: "ShellName" = "bash") -> Judgement:
        host = host or self.host()
        return judge(ShellCommand(command, shell=shell), host, self.config(host))


def with_checker(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options to a command, which gets them as a `Checker`, its first argument."""

    @wraps(command)
    def run(cwd: str, file: str | None, profile: str | None, parser: str | None, **others: object) -> None:
        command(Checker(cwd, file, profile, parser), **others)

    for option in reversed(OPTIONS):
        option(run)
    return run


def command_text(argument: str) -> str:
    """The argument, or for `-` standard input, with its line ends as a shell would get them."""
    return os.fsdecode(click.open_file("-", "rb").read()) if argument == "-" else argument
