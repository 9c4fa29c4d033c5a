"""The only layer that judges. A rule sees effects and facts, never flags; the strictest finding is the verdict."""

STEP = " → "  # in a reason, between the scripts and calls that lead to it


class UnjudgedError(Exception):
    """No rule knows this kind of effect."""
