"""Compilers and converters: they replace the output that an option names, and some empty it first."""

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
EMPTYING = frozenset(
    "--clean --emptyOutDir --cleanDestinationDir --delete-dir-on-start --output-clean --clean-output".split()
)


def by_option(call: Call) -> Effects:
    """For a program that we have no entry for. An option counts only if it names something that is there."""
    yield from replaced_by_option(call)
    if EMPTYING.intersection(call.args):
        for word in _values(call.args, FOLDER_OPTIONS):
            yield from _empty(call, word)


def replaced_by_option(call: Call) -> Effects:
    for word in _values(call.args, FILE_OPTIONS):
        if call.kind(word) == "file" and basename(word).lower() not in LOCKFILES:
            yield Write(word)


def _values(args: list[str], options: frozenset[str]) -> list[str]:
    """The values of these options, found without a grammar: the next word, or what follows `=`."""
    separate = [value for name, value in zip(args, args[1:], strict=False) if name in options]
    attached = [value for name, _, value in (word.partition("=") for word in args) if name in options]
    return [value for value in separate + attached if value]


def _empty(call: Call, folder: str) -> Effects:
    for name in call.disk.entries(call.path(folder)):
        if name != ".git":  # Builders spare it, for sites that are published from a repository.
            yield Delete(f"{folder}/{name}", recursive=True)


@program("venv virtualenv", "--clear --prompt= -p|--python=", "prefixes")
def venv(call: Call) -> Effects:
    if call.has("--clear"):
        for word in call.operands:
            yield Delete(word, recursive=True)


@program("ffmpeg", style="raw")
def ffmpeg(call: Call) -> Effects:
    if "-y" in call.args:  # Without it, ffmpeg asks first.
        yield from _replace_last(call)


@program("convert magick sox pdftotext pdfunite", style="raw")
def converter(call: Call) -> Effects:
    if len(call.args) > 1 and "identify" not in call.args:
        yield from _replace_last(call)


def _replace_last(call: Call) -> Effects:
    output = call.args[-1]
    if call.kind(output) == "file":
        yield Write(output)
