"""The builtins that run code or change the flow."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, UNKNOWN, actual, fill, labels
from safeshell.base.paths import basename
from safeshell.base.wording import joined
from safeshell.evaluate.builtins import read_options
from safeshell.evaluate.launch import launch
from safeshell.evaluate.shell import ALIAS, ARGUMENTS, HASHED, USERS_CODE
from safeshell.evaluate.simple import command
from safeshell.evaluate.state import VARIABLE
from safeshell.evaluate.subshells import run_text
from safeshell.known.secrets import is_env_file
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins import Builtin
    from safeshell.evaluate.shell import Jump, Shell
    from safeshell.evaluate.state import Outcome

STATUSES = 256  # A status is one byte, so `exit 256` succeeds.


def _without_dashes(args: list[str]) -> list[str]:
    return args[1:] if args[:1] == ["--"] else args


def _run_here(sh: Shell, text: str) -> Outcome:
    if labels(text, UNKNOWN) and not fill(text, "", UNKNOWN).strip():
        return sh.done(None)  # `eval "$(tool init)"`: an installed tool setting itself up.
    return run_text(sh, text)


def _without_stray_secrets(text: str) -> str:
    """A line of a settings file that is no setting counts as a secret, and not as a command that can't be read."""
    if not labels(text, SECRET):
        return text
    lines = text.split("\n")
    return "\n".join(
        [f"_={line.lstrip()}" if line.strip() and not fill(line, "", SECRET).strip() else line for line in lines]
    )


def eval_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    return _run_here(sh, joined([piece for word in _without_dashes(args) for piece in (" ", word)][1:]))


def source(sh: Shell, _name: str, args: list[str]) -> Outcome:
    from safeshell.evaluate.scripts import run_code  # lazy

    if not _without_dashes(args):
        return sh.done(False)
    word, *arguments = _without_dashes(args)
    code = Code(arguments).of("shell", path=actual(word))
    path = sh.disk.resolve(code.path, sh.cwd, follow=False)
    if sh.in_users_function and len(sh.disk.read(sh.disk.resolve(code.path, sh.cwd)) or "") > USERS_CODE:
        sh.trace.definitions.append(None)  # an installed tool that is loaded on first use, as nvm often is
        sh.disturbed = True
        return sh.done(None)
    is_settings = is_env_file(basename(path)) and sh.disk.kind(path)
    if is_settings and labels(sh.disk.read(path) or "", NAME):  # We haven't read its names.
        sh.trace.loads_settings = True
    saved = sh.state.saved([VARIABLE["BASH_SOURCE"]])
    sh.put(VARIABLE["BASH_SOURCE"], code.path)
    if arguments:
        saved |= sh.state.saved([ARGUMENTS])
        sh.put(ARGUMENTS, tuple(arguments))
    outer = sh.locals, sh.testing, sh.later  # A file that goes past a limit is left midway through a command.
    outcome = sh.catching(
        "return", lambda: run_code(sh, code, lambda text: _run_here(sh, _without_stray_secrets(text)))
    )
    sh.locals, sh.testing, sh.later = outer
    return outcome.restoring(saved)


def exec_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    words = read_options("-a= -c -l", args).operands
    return sh.jump("exit", launch(sh, words)) if words else sh.done()


def command_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-v|-V -p", args)
    if options.has("-v"):
        return launch(sh, ["which", *options.operands])
    return command(sh, options.operands, plain=True) if options.operands else sh.done()


def leave(sh: Shell, name: str, args: list[str]) -> Outcome:
    """`exit` and `return`."""
    status = actual(args[0]) if args else ""
    is_plain = status.isdecimal() and len(status) <= len(str(STATUSES))
    return _jump(sh, "exit" if name == "exit" else "return", int(status) % STATUSES == 0 if is_plain else None)


def leave_round(sh: Shell, name: str, args: list[str]) -> Outcome:
    """`break` and `continue`."""
    levels = actual(args[0]) if args else ""
    inner: Jump = "break" if name == "break" else "continue"
    outer: Jump = "outer break" if name == "break" else "outer continue"
    return _jump(sh, outer if levels not in ("", "1") and outer in sh.jumps else inner, True)


def _jump(sh: Shell, jump: Jump, ok: bool | None) -> Outcome:
    if jump not in sh.jumps:  # Bash only complains.
        return sh.done(None)
    return sh.jump(jump, sh.done(ok))


def alias(sh: Shell, builtin: str, args: list[str]) -> Outcome:
    for word in args:
        name, equals, text = word.partition("=")
        if equals or builtin == "unalias":
            sh.put(ALIAS[name], text if equals else None)
    return sh.done()


def hash_(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-p= -r -d -t -l", args)
    if options.has("-p"):
        for name in options.operands:
            sh.put(HASHED[name], options.value("-p"))
    return sh.done(None)


BUILTINS: dict[str, Builtin] = {
    "eval": eval_,
    "exec": exec_,
    "hash": hash_,
    **dict.fromkeys(("source", "."), source),
    **dict.fromkeys(("command", "builtin", "noglob", "nocorrect"), command_),
    **dict.fromkeys(("exit", "return"), leave),
    **dict.fromkeys(("break", "continue"), leave_round),
    **dict.fromkeys(("alias", "unalias"), alias),
}
