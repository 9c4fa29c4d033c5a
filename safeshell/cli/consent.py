"""`safeshell allow`, `pause` and `resume`."""

import click


@click.command(hidden=True)
def allow() -> None:
    """Not available yet."""
    raise click.UsageError("This is not available yet.")


@click.command(hidden=True)
def pause() -> None:
    """Not available yet."""
    raise click.UsageError("This is not available yet.")


@click.command(hidden=True)
def resume() -> None:
    """Not available yet."""
    raise click.UsageError("This is not available yet.")
