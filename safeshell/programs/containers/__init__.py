"""Containers and clusters. What runs inside one is followed in its own place."""

from safeshell.base.holes import NAME, unknown

AN_ID = unknown("an id", NAME) + "\n"  # what an engine prints when it has made something
