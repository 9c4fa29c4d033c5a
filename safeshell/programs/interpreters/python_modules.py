"""`python -m`: the project's own modules, those that run other code, and those that are programs."""

from __future__ import annotations

from safeshell.base.holes import derived
from safeshell.programs.interpreters import readings, script
from safeshell.world.effects import Code, Print, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


# Modules that run a script, or with `--module` another module. Some have a verb before their options.
PROFILER = "-o|--outfile= -s|--sort= -m|--module"
DEBUGGER = "-c|--command= -m|--module -p|--pid="
RUNNERS = {
    "pdb": DEBUGGER,
    "ipdb": DEBUGGER,
    "cProfile": PROFILER,
    "profile": PROFILER,
    "profiling.tracing": PROFILER,
    "profiling.sampling run": "-m|--module",
    "trace": """--version --module -c|--count -t|--trace -l|--listfuncs -T|--trackcalls -r|--report -R|--no-report
        -f|--file= -C|--coverdir= -m|--missing -s|--summary -g|--timing --ignore-module= --ignore-dir=""",
    "coverage run": "-m|--module",
    "memray run": "-m|--module",
    "debugpy": "-m|--module --listen= --connect=",
    "pudb": "-m|--module",
    "pyinstrument": "-m|--module",
}
TIMEIT = "-n|--number= -r|--repeat= -s|--setup= -p|--process -t|--target-time= -v|--verbose -u|--unit="
PROGRAM_OF = {"sphinx": "sphinx-build", "sphinx.cmd.build": "sphinx-build"}
CONSOLES = ("code", "asyncio")  # They run standard input.


def run_module(call: Call, module: str, words: list[str]) -> Effects:
    stem = module.replace(".", "/")
    files = [folder + stem + ending for folder in ("", "src/") for ending in (".py", "/__main__.py")]
    with_verb = " ".join([module, *words[:1]])
    if module == "json.tool":
        yield from _json_tool(call, words)
    elif local := next(filter(call.kind, files), ""):
        yield Code(words).of("python", path=local)
    elif module in RUNNERS:
        yield from _runner(call, RUNNERS[module], words)
    elif with_verb in RUNNERS:
        yield from _runner(call, RUNNERS[with_verb], words[1:])
    elif module == "runpy" and words:
        yield Run([call.name, "-m", *words])
    elif module == "doctest":  # It imports each file.
        yield from [Code().of("python", path=word) for word in words if word.endswith(".py")]
    elif module == "timeit":
        options = call.sub(words, TIMEIT, "ordered prefixes")
        yield Code(capture=True).of("python", "\n".join(options.values("--setup") + options.operands))
    elif module in CONSOLES:
        yield from script(call, "python", [])
    else:  # An installed module does what the program of its name does, as pip's.
        yield Run([PROGRAM_OF.get(module, module), *words]).as_last()


def _json_tool(call: Call, words: list[str]) -> Effects:
    files = [word for word in words if not word.startswith("-") and not word.isdecimal()]
    text = derived("json.tool", call.input(files[:1]))
    yield Write(files[1], text) if len(files) > 1 else Print(text)


def _runner(call: Call, spec: str, words: list[str]) -> Effects:
    for options in readings(call.sub(words, spec, "ordered prefixes")):
        if options.operands and not options.has("--help"):
            yield Run([call.name, "-m" if options.has("--module") else "--", *options.operands])
        for name, value in options.given:
            if name == "-c" and " " in value.strip():  # A debugger's command may be a statement.
                yield Code().of("python", value.removeprefix("!"))
