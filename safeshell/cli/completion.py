"""`safeshell completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command()
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    \b
    Examples:
      eval "$(safeshell completion bash)"    in ~/.bashrc
      eval "$(safeshell completion zsh)"     in ~/.zshrc
      safeshell completion fish | source     in ~/.config/fish/config.fish
    """
    root = context.find_root().command
    completer = SHELLS[shell](root, ctx_args={}, prog_name="safeshell", complete_var="_SAFESHELL_COMPLETE")
    click.echo(completer.source())
