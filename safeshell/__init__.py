"""A shell-aware guard: works out what a command would destroy, and answers allow, ask or deny."""

__all__ = ["Finding", "Result", "check"]
__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.api import check
    from safeshell.base.verdict import Finding, Result
else:

    def __getattr__(name: str) -> object:
        """Loads the API when it is first used, so that the hook can choose how modules are imported."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from safeshell import api  # lazy

        return getattr(api, name)
