"""Copies to, from and between buckets. A word with a colon, as in `s3://x` or `remote:x`, is not on this machine."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, unknown
from safeshell.base.paths import basename
from safeshell.programs.verbs import is_rehearsal
from safeshell.world.effects import Act, Delete, MakeDirectory, Print, Run, Send, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = """--include|--filter|--include-from|--exclude-from|--filter-from|--files-from= --exclude= --backup-dir=
    --profile= --region= --ignore-existing
    --endpoint-url|--config|--log-file|--ca-bundle|--project|--output|-h|-o= -r|-R|--recursive -n
    -d|--delete|--delete-removed|--delete-unmatched-destination-objects|--remove"""
VERBS = ("cp", "mv", "sync", "rsync", "copy", "copyto", "move", "moveto", "put", "get", "cat", "rcat")
DELETING = ("purge", "delete", "deletefile")  # of rclone
MOVING = ("mv", "move", "moveto")
STORAGE_GROUPS = ("s3", "storage")  # the subcommands of aws and gcloud that hold these verbs


class Transfer:
    def __init__(self, verb: str, sources: list[str], target: str) -> None:
        self.verb = verb
        self.sources = sources
        self.target = target
        self.is_sync = verb in ("sync", "rsync")


def read(call: Call) -> Transfer | None:
    """The transfer that the call asks for, if any."""
    words = _true_operands(call)
    if call.name in ("aws", "gcloud"):
        if words and words[0] in ("alpha", "beta"):
            words = words[1:]
        if not words or words[0] not in STORAGE_GROUPS:
            return None
        words = words[1:]
    if len(words) < 2 or words[0] not in VERBS or is_rehearsal(call):
        return None
    verb, *paths = words
    return Transfer(verb, paths, "-") if verb == "cat" else Transfer(verb, paths[:-1], paths[-1])


def _true_operands(call: Call) -> list[str]:
    """Too many options take a value to list them. What follows an unlisted one counts only if it names something."""
    unlisted = set(call.unlisted)
    values = {word for before, word in zip(call.args, call.args[1:], strict=False) if before in unlisted}
    values -= {*VERBS, *STORAGE_GROUPS, "-"}
    return [word for word in call.operands if word not in values or ":" in word or call.kind(word)]


def effects(call: Call, transfer: Transfer) -> Effects:
    if call.has("-n") and (transfer.is_sync or call.name == "rclone"):
        return  # A dry run. To `cp`, -n only means that nothing is overwritten.
    mirrors = transfer.is_sync and (call.has("--delete") or call.name == "rclone")
    if ":" in transfer.target:
        yield from _upload(call, transfer, mirrors)
    elif transfer.sources and ":" in transfer.sources[0]:
        yield from _download(call, transfer, mirrors)
    elif mirrors or call.name == "rclone":
        yield from _copy_here(call, transfer, mirrors)


def _copy_here(call: Call, transfer: Transfer, mirrors: bool) -> Effects:
    """A folder stands for its content. Only `copyto` and `moveto` take the target for a file's new name."""
    options = [f"--exclude={pattern}" for pattern in call.values("--exclude")]
    if call.has("--ignore-existing"):
        options.append("--ignore-existing")
    if mirrors:
        options.append("--delete")
    if transfer.verb in MOVING:
        options.append("--remove-source-files")
    if call.has("--backup-dir"):
        options.append("--backup")
    sources = [source if call.kind(source) == "file" else source + "/" for source in transfer.sources]
    target = transfer.target if transfer.verb.endswith("to") else transfer.target + "/"
    yield Run(["rsync", "-r", *options, "--", *sources, target])


def delete_here(call: Call) -> Effects:
    """With a filter, any file in the folder may be among those that go."""
    if not call.has("-n") and not is_rehearsal(call):
        yield Delete(call.operand(1), recursive=call.operand(0) != "deletefile")


def _upload(call: Call, transfer: Transfer, mirrors: bool) -> Effects:
    sources = [source for source in transfer.sources or ["-"] if ":" not in source]
    # With a filter, a folder's secrets may well stay behind. -x is unlisted, since only gsutil's takes a value.
    if call.has("--include", "--exclude") or "-x" in call.unlisted:
        sources = [source for source in sources if call.kind(source) != "dir"]
    yield Send("".join(map(call.taints, sources)), transfer.target)
    if mirrors:
        yield Act("cloud.destroy", f"Deletes whatever else is in {transfer.target}")


def _download(call: Call, transfer: Transfer, mirrors: bool) -> Effects:
    source = transfer.sources[0]
    target = transfer.target
    content = unknown(source, DOWNLOADED)
    if mirrors:
        for name in call.disk.entries(call.path(target)):
            yield Delete(f"{target}/{name}", recursive=True)
    if transfer.verb == "move" or (transfer.verb == "mv" and call.has("--recursive")):
        yield Act("cloud.destroy", f"Takes everything out of {source}")
    if target == "-":
        yield Print(content)
    elif transfer.is_sync or call.has("--recursive") or transfer.verb in ("copy", "move"):
        yield MakeDirectory(target, content)
    elif call.kind(target) == "dir":
        yield Write(f"{target}/{basename(source)}", content)
    else:
        yield Write(target, content)
