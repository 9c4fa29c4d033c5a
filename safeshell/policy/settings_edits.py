"""Judges a change to a settings file by what becomes of its secrets."""

from __future__ import annotations

from safeshell.base.holes import SECRET, fill, is_known, labels
from safeshell.host.known_values import known_to
from safeshell.host.settings_files import settings_text
from safeshell.known.secrets import SECRET_MASK, is_config_file, is_readable, is_settings_file
from safeshell.known.settings_text import dotenv_variables, secrets_in
from safeshell.known.written_keys import written_keys
from safeshell.world.effects import Copy, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnPath

FOR_A_MASK = "The mask only stands for a value that you weren't shown. Change just the lines that you mean to."


def _new_text(effect: OnPath, path: str) -> str | None:
    if isinstance(effect, Write):
        return effect.text
    if isinstance(effect, Copy) and path == effect.path and len(effect.at.disk.versions(effect.source)) == 1:
        return effect.at.disk.read(effect.source)
    return None


def _old_text(effect: OnPath, path: str) -> str | None:
    """As the host has it, secrets and all."""
    disk = effect.at.disk
    return settings_text(disk.host, path) if disk.origins(path) == [path] else None


def review_mask(judge: Judge, effect: OnPath, path: str) -> bool:
    """Stops a mask from taking the place of a real value. True if it would."""
    new = _new_text(effect, path) or ""
    if SECRET_MASK not in new or not _masks_a_secret(judge, effect, path, new):
        return False
    reason = f"Writes the mask {SECRET_MASK} in place of a real secret"
    judge.flag("files.precious", effect, reason, [judge.zones.name(path)], FOR_A_MASK)
    return True


def _masks_a_secret(judge: Judge, effect: OnPath, path: str, new: str) -> bool:
    """In a settings file any new mask does. In another, one does if a known value or a key goes as it comes."""
    if is_settings_file(path, judge.host.home):
        old = _old_text(effect, path) or ""
        return new.count(SECRET_MASK) > old.count(SECRET_MASK) and bool(secrets_in(path, old))
    if (isinstance(effect, Write) and effect.mode == "append") or judge.host.kind(path) != "file":
        return False
    old = judge.host.read(path, -1) or ""
    known_to(judge.host).require_all()
    masked = known_to(judge.host).found_in(old) | written_keys(old)
    is_lost = any(new.count(value) < old.count(value) for value in masked)
    return is_lost and new.count(SECRET_MASK) > old.count(SECRET_MASK)


def keeps_secrets(effect: OnPath, path: str) -> bool:
    """Whether this is an edit that surely leaves every secret of the file in it, under some name."""
    disk = effect.at.disk
    old = _old_text(effect, path) if disk.journal.reads_settings else None
    if old is None:
        return False
    secrets = _secrets(path, old)
    new = _new_text(effect, path)
    if not secrets and is_config_file(path, disk.host.home):
        return False  # It is a file like any other.
    if not secrets:  # To put something else in its place is no edit, and loses what only this file says.
        is_edit = isinstance(effect, Write) and effect.mode == "edit"
        return is_edit or not dotenv_variables(old).keys().isdisjoint(dotenv_variables(new or ""))
    if new is None or not is_readable(new) or any(map(_is_in_doubt, new.split("\n"))):
        return False
    kept = _secrets(path, disk.journal.hidden.real(new))
    named = {value for name, value in kept if name}
    return all((name, value) in kept or value in named for name, value in secrets)


def _secrets(path: str, text: str) -> set[tuple[str, str]]:
    return {(secret.name, text[secret.start : secret.end]) for secret in secrets_in(path, text)}


def _is_in_doubt(line: str) -> bool:
    """A line that is only a hole says that the lines around it may not be there."""
    return not is_known(line) and not fill(line, "").strip() and not labels(line, SECRET)
