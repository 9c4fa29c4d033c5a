"""make and just: which file they read first. Their goals and their recipes are for `languages` to read."""

from __future__ import annotations

from safeshell.languages.make.options import OPTIONS as MAKE
from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
JUSTFILES = ("justfile", "Justfile", "JUSTFILE", ".justfile", ".Justfile", ".JUSTFILE")
QUOTED_GOALS = 3


@program("make gmake", MAKE, "prefixes")
def make(call: Call) -> Effects:
    for directory in call.values("--directory"):
        call.cwd = call.path(directory)
    if call.has("--version"):
        return
    named = [word for word in call.operands if not word.isdecimal()]  # A number is a count, as in `-j 4`.
    label = " ".join(["make", *named[:QUOTED_GOALS]])
    paths = call.values("--file") or [name for name in MAKEFILES if call.kind(name)]

    yield from run_of_tests(call)
    code = Code(call.args)
    if paths:
        yield code.of("make", path=paths[0], label=label)
    elif call.has("--eval"):
        yield code.of("make", "", label=label)


@program("just", style="raw")
def just(call: Call) -> Effects:
    from safeshell.languages.just.options import Invocation  # lazy
    from safeshell.programs.documents.files import nearest  # lazy

    invocation = Invocation(call)
    options = invocation.options
    if options.has("--summary", "--help"):  # The first stands for all the options that only show something.
        return
    if options.has("--justfile"):
        path = options.value("--justfile")
    elif options.has("--global-justfile"):
        path = _global_justfile(call)
    else:
        path = nearest(call, JUSTFILES, invocation.directory)
    if path:
        yield from run_of_tests(call)
        recipes = [] if options.has("--command") else options.operands[:1]
        yield Code(call.args).of("just", path=path, label=" ".join(["just", *recipes]))
    elif options.has("--command"):
        yield Run(invocation.words)


def _global_justfile(call: Call) -> str:
    environment = call.environment()
    home = environment.get("HOME", "")
    folders = [f"{environment.get('XDG_CONFIG_HOME') or home + '/.config'}/just", f"{home}/.config/just", home]
    return next(filter(call.kind, (f"{folder}/{name}" for folder in folders for name in JUSTFILES)), "")
