"""The arguments of make's functions and conditionals."""

from safeshell.languages.make.text import CLOSERS


def split_arguments(text: str, opener: str, most: int = 0) -> list[str]:
    """Cuts at commas outside brackets of the call's own kind. The last of `most` arguments keeps its commas."""
    parts: list[list[str]] = []
    depth = 0
    for piece in text.split(","):
        if depth <= 0 and (not most or len(parts) < most):
            parts.append([])
        parts[-1].append(piece)
        depth += piece.count(opener) - piece.count(CLOSERS[opener])
    return [",".join(part) for part in parts]
