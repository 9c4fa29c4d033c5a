"""Containers and clusters. What runs inside one is followed in its own place."""

from safeshell.programs.containers import clusters, engines  # noqa: F401  Loading registers them.
