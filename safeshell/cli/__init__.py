"""The `safeshell` command. A subcommand's module is loaded when it is named."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from safeshell import __version__
from safeshell.base.limits import UnanswerableError
from safeshell.system import use_utf8

BAD_USAGE = 3  # click's own 1 and 2 would read as ask and deny
INTERRUPTED = 130  # as a shell reports Ctrl-C

# Each subcommand, and the module in which a function of that name defines it.
COMMANDS = {
    "check": "check",
    "explain": "explain",
    "install": "install",
    "uninstall": "install",
    "doctor": "doctor",
    "undo": "undo",
    "redo": "undo",
    "allow": "consent",
    "pause": "consent",
    "resume": "consent",
    "mask": "mask",
    "log": "log",
    "replay": "replay",
    "scan": "scan",
    "test": "cases",
    "rules": "rules",
    "config": "settings",
    "trust": "settings",
    "completion": "completion",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = vars(module)[cmd_name]
        return command

    def main(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Reports errors as click would, but with our exit codes."""
        use_utf8()
        atexit.register(gc.freeze)  # Or else Python spends a sixth of a short run collecting garbage on its way out.
        # On Windows, click would expand `*`, `~` and variables even in a command that is to be judged.
        options = {**kwargs, "standalone_mode": False, "windows_expand_args": False}
        try:
            sys.exit(super().main(*args, **options))
        except click.Abort:
            click.echo("Aborted.", err=True)
            sys.exit(INTERRUPTED)
        except click.ClickException as error:
            error.show()
        except (OSError, UnanswerableError) as error:
            click.ClickException(str(error)).show()
        sys.exit(BAD_USAGE)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="safeshell %(version)s")
def main() -> None:
    """Works out what a shell command would destroy, and stops a coding agent before it does.

    \b
    Examples:
      safeshell check 'git reset --hard'   judge a command, without running it
      safeshell replay                     see what would have been stopped in your past work
      safeshell install                    guard Claude Code from now on
    """
