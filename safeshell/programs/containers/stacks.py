"""Whether the volumes that `docker compose down -v` would remove are a test stack's alone."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.known.stages import says_production, says_tests
from safeshell.programs.containers.compose import FILES, named_files
from safeshell.programs.documents import table, text_at
from safeshell.programs.documents.files import read_document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call


def is_test_stack(call: Call) -> bool:
    """`call` has read compose's own options. A volume's full name is the project's name and its own."""
    environment = call.environment()
    files = named_files(call)
    project = call.value("--project-name") or environment.get("COMPOSE_PROJECT_NAME", "")
    are_test_files = bool(files) and all(_is_for_tests(basename(file).rpartition(".")[0]) for file in files)
    if environment.get("DOCKER_HOST", "").startswith(("ssh:", "tcp:")) or says_production(project):
        return False
    if not are_test_files and not _is_for_tests(project):
        return False
    documents = [read_document(call, file) for file in files or FILES]
    volumes = {name: keys for document in documents for name, keys in table(document.get("volumes")).items()}
    full_names = [text_at(keys, "name") for keys in volumes.values() if text_at(keys, "external") != "true"]
    if not all(map(_is_for_tests, filter(None, full_names))):
        return False
    if _is_for_tests(project or text_at(documents[-1], "name")):
        return True
    # It shares the usual stack's project, and so every volume that both declare.
    return all(volumes.keys().isdisjoint(table(read_document(call, file).get("volumes"))) for file in FILES)


def _is_for_tests(name: str) -> bool:
    return says_tests(name) and not says_production(name)
