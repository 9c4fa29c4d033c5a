"""A new shell that a program starts, as for `bash -c` or a script. It has only what was exported."""

from __future__ import annotations

from safeshell.evaluate.control import handle
from safeshell.evaluate.options import set_option
from safeshell.evaluate.shell import ARGUMENTS, EXPORTED_FUNCTION, FUNCTION, Shell, option_key
from safeshell.evaluate.state import CWD, ELSEWHERE, EXPORTED, VARIABLE
from safeshell.evaluate.subshells import run_text, subshell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.process import Process
    from safeshell.evaluate.state import Names, Outcome
    from safeshell.world.effects import Code

FALLBACKS = {"SHELL": "/bin/bash", "PATH": "/usr/local/bin:/usr/bin:/bin"}  # if a new shell inherits none
# Whether a shell's echo reads backslash escapes. With `sh`, that depends on the system.
ECHO_READS_ESCAPES = {"bash": (False,), "dash": (True,), "zsh": (True,)}


def in_new_shell(parent: Process, code: Code, text: str) -> Outcome:
    sh = Shell(parent.trace, handle)
    sh.take_over(parent)
    sh.state = sh.state.with_names(_passed_on(parent))
    for name, value in FALLBACKS.items():
        if sh.variable(name) is None:
            sh.put(VARIABLE[name], value)
    sh.put(VARIABLE["0"], code.env.get("0") or code.path or "sh")
    sh.put(VARIABLE["BASH_SOURCE"], code.path or None)
    sh.put(ARGUMENTS, tuple(code.args))
    options = (code.env.get("SHELLOPTS") or "").split(":")  # A shell's description puts the shell's name first.
    for option in options:
        set_option(sh, option, True)
    sh.state = sh.state.with_choices(option_key("xpg_echo"), ECHO_READS_ESCAPES.get(options[0], (True, False)))
    outcome = subshell(sh, lambda: run_text(sh, text))
    parent.take_over(sh)
    return outcome


def _passed_on(parent: Process) -> Names:
    state = parent.state
    variables = [VARIABLE[name] for name in parent.exported() if name != "IFS"]  # Shells reset that one.
    exported = state.names_in(EXPORTED_FUNCTION)
    functions = [FUNCTION[name] for name in exported if True in state.choices(EXPORTED_FUNCTION[name])]
    settings = state.saved([*variables, *functions, CWD, ELSEWHERE])
    return state.names.only(EXPORTED, EXPORTED_FUNCTION).updated(settings)
