"""`safeshell mask`."""

import click

from safeshell.host import Host
from safeshell.host.settings_files import masked_text
from safeshell.system import os


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
def mask(files: tuple[str, ...]) -> None:
    """Print a settings file, such as .env, with its secrets masked.

    Every line keeps its number. Keys, credential stores and other kinds of file are refused.

    \b
    Examples:
      safeshell mask .env
      safeshell mask .npmrc terraform.tfvars
    """
    host = Host()
    texts = []
    for file in files:
        text = masked_text(host, os.path.abspath(file))
        if text is None:
            raise click.ClickException(
                f"{file} is not a plain settings file such as .env, so it can't be masked safely."
            )
        texts.append(text)
    for file, text in zip(files, texts, strict=True):
        if len(files) > 1:
            text = f"==> {file} <==\n" + text.removesuffix("\n") + "\n"
        click.echo(text.encode(errors="surrogateescape"), nl=False)
