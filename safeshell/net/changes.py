"""What differs between two checkpoints."""

from __future__ import annotations

from safeshell.net.stamps import TOO_FRESH, look_at, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.undo.checkpoints import Checkpoint
    from safeshell.undo.items import OnDisk


class Change:
    """One path. `before` is None if it held no only copy, or none that was saved."""

    def __init__(self, path: str, before: OnDisk | None, after: str, had_only_copy: bool) -> None:
        self.path = path
        self.before = before
        self.after = after  # its version
        self.had_only_copy = had_only_copy


def changes_between(earlier: Checkpoint, now: Checkpoint) -> list[Change]:
    changes = []
    for path, old in earlier.files.items():
        new = now.files.get(path)
        if new is old or (not new and path in now.gaps):
            continue
        is_untouched = old["stamp"] != TOO_FRESH and old["stamp"] == (new["stamp"] if new else stamp_of(look_at(path)))
        if not is_untouched:
            from safeshell.undo.save import version_at  # lazy

            after = new["version"] if new else version_at(path)
            if after != old["version"]:
                changes.append(Change(path, earlier.item(path), after, had_only_copy=True))
    if earlier.statuses:  # At a first look, nothing is new.
        new_files = [path for path in now.files if path not in earlier.files]
        changes += [Change(path, None, now.files[path]["version"], had_only_copy=False) for path in new_files]
    return changes
