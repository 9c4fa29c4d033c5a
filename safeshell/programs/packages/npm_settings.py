"""The workspaces that npm's settings choose, where its command line doesn't."""

from __future__ import annotations

from safeshell.base.holes import actual

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package
    from safeshell.world.call import Call


def chosen_by_settings(call: Call, here: Package) -> list[tuple[str, str]]:
    """The options that stand for the settings `workspace` and `workspaces`."""
    options = []
    if not call.has("--filter"):
        options += [("--filter", name) for name in _setting(call, here, "workspace")]
    is_recursive = any(value not in ("false", "0") for value in _setting(call, here, "workspaces")[-1:])
    if is_recursive and not call.has("--recursive") and "--no-workspaces" not in call.args:
        options.append(("-r", ""))
    return options


def _setting(call: Call, here: Package, name: str) -> list[str]:
    """Its values in the environment, where an empty line parts them, or else in .npmrc."""
    for variable, value in call.environment().items():
        if variable.lower() == f"npm_config_{name}" and actual(value):
            return actual(value).split("\n\n")
    entries = [line.partition("=") for line in call.lines(f"{here.directory}/.npmrc")]
    return [value.strip(" \t\"'") or "true" for key, _, value in entries if key.strip().removesuffix("[]") == name]
