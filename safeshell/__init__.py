"""A shell-aware guard: works out what a command would destroy, and answers allow, ask or deny."""

from safeshell.api import check
from safeshell.base.verdict import Finding, Result

__all__ = ["Finding", "Result", "check"]
__version__ = "0.1.0"
