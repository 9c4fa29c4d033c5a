"""DVC, which keeps the versions of data files in a cache of its own."""

from __future__ import annotations

from safeshell.base.paths import basename, normal, parent, within
from safeshell.known.artefacts import CACHES
from safeshell.programs import program
from safeshell.programs.documents import as_list, table, text_at
from safeshell.programs.documents.files import read_document
from safeshell.programs.subcommands import by_table, destroys
from safeshell.programs.versions.records import RECORD_FOLDERS, discard, root_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CACHE_ROWS = """
    dvc destroy
    dvc gc unless --dry|--not-in-remote
"""
destroys("cloud.destroy", "dvc gc -c|--cloud unless --dry")
destroys("system.storage", CACHE_ROWS)


@program("dvc", "-f|--force --outs --cd= -r|--remote= -j|--jobs= -h")
def dvc(call: Call) -> Effects:
    """Unforced, a checkout refuses to replace what the cache lacks."""
    call.cwd = call.path(call.value("--cd", "."))
    verb, *targets = call.operands or [""]
    replaces = (verb in ("checkout", "pull") and call.has("--force")) or (verb == "remove" and call.has("--outs"))
    if not replaces or call.has("-h"):
        yield from by_table(call)
        return
    from safeshell.host.working_copies import not_in_dvc_cache  # lazy

    root = root_of(call, ".dvc")
    outputs = list(_outputs(call, root))
    places = [call.path(word.removesuffix(".dvc")) for word in targets]
    chosen = [path for path in outputs if any(within(path, place) or within(place, path) for place in places)]
    files = [file for path in chosen or outputs for file in _files_at(call, path)]  # A stage's name may stand for any.
    yield from discard(not_in_dvc_cache(call.disk.host, root, files))


def _files_at(call: Call, path: str) -> list[str]:
    """Those that are there now, and not only after an earlier step of the command."""
    paths = [path, *[inner for inner, _ in call.disk.walk(path)]]
    return [one for one in paths if call.disk.host.kind(one) == "file"]


def _outputs(call: Call, root: str) -> Iterator[str]:
    """The paths that the project's `.dvc` files and locks put under DVC's care."""
    for path, kind in call.disk.walk(root, CACHES | RECORD_FOLDERS | {".dvc"}):
        if kind == "file" and (path.endswith(".dvc") or basename(path) == "dvc.lock"):
            document = read_document(call, path)
            for stage in table(document.get("stages")).values() or [document]:
                folder = normal(text_at(stage, "wdir") or ".", parent(path))
                for output in as_list(table(stage).get("outs")):
                    yield normal(text_at(output, "path"), folder)
