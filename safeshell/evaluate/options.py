"""The shell's options, by the names that a command may call them."""

from __future__ import annotations

from safeshell.evaluate.shell import option_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell, ShellOption

FOLLOWED: tuple[ShellOption, ...] = (
    "allexport",
    "dotglob",
    "errexit",
    "lastpipe",
    "nocaseglob",
    "nocasematch",
    "noclobber",
    "noglob",
    "nounset",
    "nullglob",
    "physical",
    "pipefail",
    "xpg_echo",
    "xtrace",
)
ZSH_NAMES: dict[str, ShellOption] = {"globdots": "dotglob", "glob_dots": "dotglob", "null_glob": "nullglob"}
BY_NAME: dict[str, ShellOption] = {**{option: option for option in FOLLOWED}, **ZSH_NAMES}


def set_option(sh: Shell, name: str, is_on: bool) -> None:
    """Any other option changes nothing that we follow."""
    if name in BY_NAME:
        sh.put(option_key(BY_NAME[name]), is_on)
