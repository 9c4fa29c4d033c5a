"""Clouds, hosting platforms and infrastructure tools."""

from safeshell.programs.cloud import infrastructure, platforms, providers  # noqa: F401  Loading registers them.
