"""restic and borg. A backup can't be listed, so a restore may replace whatever is in its way."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.paths import within
from safeshell.base.patterns import is_pattern
from safeshell.known.places import is_in_temp
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys
from safeshell.world.effects import Act, Write

if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DELETIONS = """
    restic|rustic|resticprofile|autorestic forget|prune unless -n
    restic|rustic|resticprofile|autorestic rewrite --forget unless -n
    restic|rustic|resticprofile|autorestic restore --delete
    restic|rustic|resticprofile|autorestic key remove
    borg|borgmatic delete|prune|compact|rdelete|repo-delete unless -n|--cache-only
"""
destroys("system.storage", DELETIONS)

RESTIC = """-t|--target= -i|--include= --overwrite= -n|--dry-run -r|--repo= -p|--password-file= -H|--host= --tag=
    --path= -e|--exclude= -o|--option= -h"""
BORG = "-n|--dry-run --stdout --strip-components= -r|--repo= -e|--exclude= --pattern= --remote-path= -h"


@program("restic", RESTIC)
def restic(call: Call) -> Effects:
    replaces = not call.has("--dry-run", "-h") and call.value("--overwrite") != "never"
    if call.operand(0) == "restore" and call.has("--target") and replaces:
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
            yield Act(
                "files.unknown", f"Restores a backup over {path}, and there is no telling which files it replaces"
            )


def _is_scratch(call: Call, path: str) -> bool:
    project = call.disk.host.project
    return is_in_temp(path) and not (project and (within(path, project) or within(project, path)))
