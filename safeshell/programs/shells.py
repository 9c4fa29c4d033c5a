"""The shells, and the programs that start one."""

from __future__ import annotations

from safeshell.base.holes import SESSION, unknown
from safeshell.programs import program
from safeshell.world.effects import Code, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SHELL = "-c -s -i -n -e -x -o= -O= --rcfile|--init-file= -D --version"
SU = "-c|--command|--session-command= -s|--shell= -u|--user= -g|--group= -l|--login"
SET_OPTIONS = {"-e": "errexit", "-x": "xtrace"}


@program("sh bash dash zsh ksh mksh ash rbash fish", SHELL, "ordered")
def shell(call: Call) -> Effects:
    _read_past_plus_options(call)
    if call.has("-n", "--version", "-D"):  # These run nothing.
        return
    for path in [*call.values("--rcfile"), call.assigned().get("BASH_ENV")]:
        if path:
            yield Code(env={"BASH_ENV": None}).of("shell", path=path)
    options = [name for flag, name in SET_OPTIONS.items() if call.has(flag)]
    env = {"SHELLOPTS": ":".join([call.name, *call.values("-o"), *options])}
    if call.has("-c"):  # The operands are the code, then $0, then the arguments.
        env["0"] = call.operand(1) or call.name
        yield Code(call.operands[2:], env=env).of("shell", call.operand(0)).as_last()
    elif call.operands and not call.has("-s"):
        script, *args = call.operands
        yield Code(args, env=env).of("shell", path=script).as_last()
    else:
        yield Code(call.operands, env=env, stdin="").of("shell", call.stdin or "").as_last()
        if call.has("-i") or (not call.stdin and call.wanted):
            yield Print(unknown(call.name, SESSION))


def _read_past_plus_options(call: Call) -> None:
    """`+e`, `+o name` and a lone `-` look like operands, but more options may follow them."""
    while call.operand(0).startswith("+") or call.operand(0) == "-":
        option, *rest = call.operands
        earlier = call.given
        call.read(call.grammar, rest[1:] if option in ("+o", "+O") else rest)
        call.given += earlier


@program("su sg", SU)
def su(call: Call) -> Effects:
    operands = call.operands[1:] if call.operand(0) == "-" else call.operands  # `-` asks for a login shell.
    words = operands[1:]  # after the user or the group
    if call.has("-c") or _starts_with_command_option(words):
        yield from _command_line_or_words(call, words)
    else:
        yield Code(stdin="").of("shell", call.stdin or " ".join(words))


@program("runuser", SU)
def runuser(call: Call) -> Effects:
    starts_with_user = not call.has("-u")
    yield from _command_line_or_words(call, call.operands[1:] if starts_with_user else call.operands)


@program("script", "-c|--command= -t|--timing=? -T= -O= -I= -B= -E= -m= -a -q -e")
def script(call: Call) -> Effects:
    words = call.operands[1:]  # after the log file
    if words:  # As on macOS, where the options that follow are the command's.
        words = call.args[call.args.index(words[0]) :]
    yield from _command_line_or_words(call, words)


@program("flock", "-c|--command= -w|--wait|--timeout= -E|--conflict-exit-code=", "ordered")
def flock(call: Call) -> Effects:
    yield from _command_line_or_words(call, call.operands[1:])  # after the lock file


def _starts_with_command_option(words: list[str]) -> bool:
    return words[:1] in (["-c"], ["--command"])


def _command_line_or_words(call: Call, words: list[str]) -> Effects:
    """Runs the command line in `-c`, which may also stand first among the words; or else the words."""
    if call.has("-c") or _starts_with_command_option(words):
        yield Code().of("shell", call.value("-c") or "".join(words[1:2])).as_last()
    else:
        yield Run(words).as_last()
