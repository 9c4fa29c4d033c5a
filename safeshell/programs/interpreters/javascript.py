"""The command lines of Node, its kin and Deno."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, unknown
from safeshell.programs import program
from safeshell.programs.interpreters import file_of, readings, script
from safeshell.programs.interpreters.options import NODE
from safeshell.world.effects import Code, Run, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("node nodejs tsx ts-node ts-node-esm vite-node esno babel-node zx", style="raw")
def node(call: Call) -> Effects:
    yield from _tests(call)
    call = call.sub(call.args, NODE, "ordered")
    if call.operand(0) == ("watch" if call.name == "tsx" else "inspect"):  # More options may follow these.
        del call.args[-len(call.operands)]
        call.read(call.grammar, call.args)
    call.take_options_from("NODE_OPTIONS")
    for reading in readings(call):
        if files := reading.values("--env-file", "--env-file-if-exists"):
            from safeshell.programs.dotenv_files import from_options, handing_on  # lazy

            yield from handing_on(_node(reading), from_options(reading, files))
        else:
            yield from _node(reading)


def _tests(call: Call) -> Effects:
    if "--test" in call.args or call.args[:1] == ["test"]:
        from safeshell.programs.databases.suites import run_of_tests  # lazy

        yield from run_of_tests(call)


def _node(call: Call) -> Effects:
    if call.has("--version", "--help"):
        return
    for preloaded in call.values("--require", "--import", "--loader"):
        if preloaded.startswith((".", "/")):  # Any other is an installed package.
            yield Code().of("javascript", path=file_of(call, "javascript", preloaded))
    words = call.operands
    if call.has("--check", "--test"):
        return
    if call.has("--run"):
        yield Run(["npm", "run", call.value("--run"), "--", *words])
    elif call.has("--eval"):
        code = call.value("--eval")
        yield Code(words).of("javascript", _printing(code) if call.has("--print") else code)
    elif call.has("--print"):
        code, *args = words or [call.stdin or ""]
        yield Code(args).of("javascript", _printing(code))
    else:
        yield from script(call, "javascript", words)


def _printing(code: str) -> str:
    """The JavaScript with its last statement printed, if we can tell where that begins."""
    before, semicolon, last = code.rstrip("; \n").rpartition(";")
    is_whole = last.count("(") == last.count(")") and last.count("{") == last.count("}")
    return f"{before}{semicolon}console.log({last}\n)" if is_whole else code


@program("deno", style="ordered")
def deno(call: Call) -> Effects:
    yield from _tests(call)
    verb = call.operand(0)
    if verb == "task":
        from safeshell.programs.runners.scripts import deno_task  # lazy

        yield from deno_task(call, call.operands[1:])
        return
    rest = call.operands[1:] if verb in ("run", "eval") else call.operands
    options = call.sub(rest, "-c|--config= --import-map=", "ordered")
    source = options.operand(0)
    if verb == "eval":
        yield Code(options.operands[1:]).of("javascript", source)
    elif source.startswith(("http://", "https://")):
        yield Unread(unknown(source, DOWNLOADED))
    elif verb == "run" or "." in verb:  # `run` may be left out before a file's name.
        for reading in readings(options):
            yield from script(call, "javascript", reading.operands)
