"""restic and borg. A backup can't be listed, so a restore may replace whatever is in its way."""

from __future__ import annotations

from safeshell.base.paths import within
from safeshell.base.patterns import is_pattern
from safeshell.known.places import is_in_temp
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys
from safeshell.world.effects import Act, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DELETIONS = """
    restic|rustic|resticprofile|autorestic forget|prune unless -n
    restic|rustic|resticprofile|autorestic rewrite --forget unless -n
    restic|rustic|resticprofile|autorestic key remove
    borg|borgmatic delete|prune|compact|rdelete|repo-delete unless -n|--cache-only
"""
destroys("system.storage", DELETIONS)

RESTIC = """-t|--target= -i|--include= --overwrite= -n|--dry-run -r|--repo= -p|--password-file= -H|--host= --tag=
    --path= -e|--exclude= -o|--option= --delete -h"""
BORG = "-n|--dry-run --stdout --strip-components= -r|--repo= -e|--exclude= --pattern= --remote-path= -h"
NOT_IN_IT = "the files that it doesn't hold"
TO_A_NEW_FOLDER = "Restore to a new folder, and copy what is needed from there."


@program("restic rustic resticprofile autorestic", RESTIC)
def restic(call: Call) -> Effects:
    replaces = call.has("--delete") or call.value("--overwrite") != "never"
    restores = "restore" in call.operands[:2] and not call.has("--dry-run", "-h")
    if restores and call.has("--delete") and not call.has("--target"):  # The target is an operand, or in a profile.
        yield Act("files.unknown", f"Restores a backup, and deletes {NOT_IN_IT}", TO_A_NEW_FOLDER)
    elif restores and call.has("--target") and replaces:
        included = call.values("--include")
        is_anchored = all(word.startswith("/") for word in included)  # Any other pattern matches at every depth.
        yield from _restore(call, call.value("--target"), included if is_anchored else [])
    yield from by_table(call)


@program("borg", BORG)
def borg(call: Call) -> Effects:
    if call.operand(0) == "extract" and not call.has("--dry-run", "--stdout", "-h"):
        yield from _restore(call, ".", [] if call.has("--strip-components") else call.operands[2:])
    yield from by_table(call)


def _restore(call: Call, target: str, chosen: list[str]) -> Effects:
    if any(is_pattern(word) or ":" in word for word in chosen):
        chosen = []
    for path in [call.path(f"{target}/{word}") for word in chosen or ["."]]:
        if call.kind(path) == "file":
            yield Write(path)
        elif call.disk.entries(path) and not _is_scratch(call, path):
            harm = f"deletes {NOT_IN_IT}" if "--delete" in call.args else "there is no telling which files it replaces"
            yield Act("files.unknown", f"Restores a backup over {path}, and {harm}", TO_A_NEW_FOLDER)


def _is_scratch(call: Call, path: str) -> bool:
    project = call.disk.host.project
    return is_in_temp(path) and not (project and (within(path, project) or within(project, path)))
