"""The shells, and the programs that start one."""

from __future__ import annotations

from safeshell.base.holes import SESSION, unknown
from safeshell.programs import program
from safeshell.world.effects import Code, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SET_OPTIONS = {"-e": "errexit", "-x": "xtrace"}


@program("sh bash dash zsh ksh mksh ash rbash fish", "-c -s -i -n -e -x -o= -O= --rcfile|--init-file= -D", "ordered")
def shell(call: Call) -> Effects:
    while call.operand(0).startswith("+") or call.operand(0) == "-":  # `+e`, `+o name`, `-`
        given = call.given
        call.read(call.grammar, call.operands[2 if call.operands[0] in ("+o", "+O") else 1 :])
        call.given += given
    if call.has("-n", "--version", "-D"):
        return
    options = [name for flag, name in SET_OPTIONS.items() if call.has(flag)]
    env = {"SHELLOPTS": ":".join([call.name, *call.values("-o"), *options])}
    for path in [*call.values("--rcfile"), call.assigned().get("BASH_ENV")]:
        if path:
            yield Code(env={"BASH_ENV": None}).of("shell", path=path)
    if call.has("-c"):
        env["0"] = call.operand(1) or call.name
        yield Code(call.operands[2:], env=env).of("shell", call.operand(0)).as_last()
    elif call.operands and not call.has("-s"):
        yield Code(call.operands[1:], env=env).of("shell", path=call.operands[0]).as_last()
    else:
        yield Code(call.operands, env=env, stdin="").of("shell", call.stdin or "").as_last()
        if call.has("-i") or (not call.stdin and call.wanted):
            yield Print(unknown(call.name, SESSION))


@program("su runuser sg", "-c|--command|--session-command= -s|--shell= -u|--user= -g|--group= -l|--login")
@program("script", "-c|--command= -t|--timing=? -T= -O= -I= -B= -E= -m= -a -q -e")
@program("flock", "-c|--command= -w|--wait|--timeout= -E|--conflict-exit-code=", "ordered")
def with_command(call: Call) -> Effects:
    """These take either a command line in `-c`, or words after an operand of their own."""
    words = call.operands if call.has("-u") and call.name == "runuser" else call.operands[1:]
    if call.name == "script" and words:  # As on macOS, where the options that follow are the command's.
        words = call.args[call.args.index(words[0]) :]
    if call.has("-c") or words[:1] in (["-c"], ["--command"]):
        yield Code().of("shell", call.value("-c") or "".join(words[1:2])).as_last()
    elif call.name in ("su", "sg"):
        yield Code(stdin="").of("shell", call.stdin or " ".join(words[1:] if call.name == "su" else words))
    else:
        yield Run(words).as_last()
