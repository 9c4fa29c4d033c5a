"""make and just: which file they read, and what they are asked for. Its recipes are for `languages` to read."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.runners.taskfiles import nearest
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MAKE = """-C|--directory= -f|--file|--makefile= -n|--just-print|--dry-run|--recon|-q|--question|-t|--touch
    -B|--always-make -j|--jobs|-l|-O=? -v|--version|-h -I|--include-dir|-E|--eval=
    -o|--old-file|--assume-old|-W|--what-if|--new-file|--assume-new="""
JUST = """-f|--justfile= -d|--working-directory= --set== -c|--command --shell|--shell-arg|--color|--tempdir=
    -E|--dotenv-path|--dotenv-filename|--command-color|--timestamp-format|--ceiling= -n|--dry-run|-l|--list|-s|--show
    --summary|--dump|--json|--evaluate|--fmt|--variables|--groups|--usage|--init|--man|-e|--edit|-V|--version|-h"""
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
JUSTFILES = ("justfile", "Justfile", ".justfile")
QUOTED_GOALS = 3


@program("make gmake", MAKE, "prefixes")
def make(call: Call) -> Effects:
    for directory in call.values("--directory"):
        call.cwd = call.path(directory)
    if call.has("--version"):
        return
    goals = [word for word in call.operands if not word.isdecimal()]  # A number is a count, as in `-j 4`.
    options = [option for option in ("-n", "-B") if call.has(option)]
    present = [name for name in MAKEFILES if call.kind(name)]
    for path in call.values("--file") or present[:1]:
        yield Code(options + goals).of("make", path=path, label=" ".join(["make", *goals[:QUOTED_GOALS]]))


@program("just", JUST, "ordered")
def just(call: Call) -> Effects:
    if call.has("--command"):
        yield Run(call.operands)
        return
    path = call.path(call.value("--justfile")) if call.has("--justfile") else nearest(call, JUSTFILES)
    runs_nothing = call.has("--dry-run", "--summary")  # Each stands for several options that only show something.
    if not path or runs_nothing:
        return
    settings = call.values("--set")  # a name, its value, a name, …
    assignments = [f"{name}={value}" for name, value in zip(settings[::2], settings[1::2], strict=True)]
    code = Code(assignments + call.operands, cwd=call.value("--working-directory") or path.rpartition("/")[0])
    yield code.of("just", path=path, label=" ".join(["just", *call.operands[:1]]))
