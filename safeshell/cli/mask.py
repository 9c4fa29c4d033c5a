"""`safeshell mask`."""

import click


@click.command(hidden=True)
def mask() -> None:
    """Not available yet."""
    raise click.UsageError("This is not available yet.")
