"""Compilers, converters and site builders: they replace the output that an option names, and some empty it first."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.known.artefacts import LOCKFILES
from safeshell.programs import program
from safeshell.world.effects import Delete, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FILE_OPTIONS = frozenset("-o -out --out --output --outfile --outFile --out-file --output-file --result-file".split())
FOLDER_OPTIONS = frozenset(
    "-o -d --out --output --outDir --outdir --out-dir --output-path --destination --site-dir".split()
)
EMPTYING = frozenset("--clean --emptyOutDir --cleanDestinationDir --delete-dir-on-start --output-clean".split())


def _values(call: Call, options: frozenset[str]) -> list[str]:
    pairs = [*zip(call.args, call.args[1:], strict=False), *[word.partition("=")[::2] for word in call.args]]
    return [value for name, value in pairs if name in options and value]


def by_option(call: Call) -> Effects:
    """For a program that we have no entry for. An option counts only if it names something that is there."""
    for word in _values(call, FILE_OPTIONS):
        if call.kind(word) == "file" and basename(word).lower() not in LOCKFILES:
            yield Write(word)
    for word in () if EMPTYING.isdisjoint(call.args) else _values(call, FOLDER_OPTIONS):
        yield from emptied(call, word)


def emptied(call: Call, word: str) -> Effects:
    return (Delete(f"{word}/{name}", recursive=True) for name in call.disk.entries(call.path(word)) if name != ".git")


@program("venv virtualenv", "--clear --prompt= -p|--python=", "prefixes")
def venv(call: Call) -> Effects:
    for word in call.operands if call.has("--clear") else ():
        yield Delete(word, recursive=True)


@program("mkdocs jekyll", "-d|--site-dir|--destination= --dirty -f= -s=")
def site(call: Call) -> Effects:
    if call.operands[:1] == ["build"] and call.has("-d") and not call.has("--dirty"):
        yield from emptied(call, call.value("-d"))


@program("ffmpeg convert magick sox pdftotext pdfunite", style="raw")
def last_operand(call: Call) -> Effects:
    overwrites = "-y" in call.args if call.name == "ffmpeg" else len(call.args) > 1 and "identify" not in call.args
    if overwrites and call.kind(call.args[-1]) == "file":
        yield Write(call.args[-1])
