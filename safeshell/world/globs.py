"""Pathname expansion against the disk as the command has left it."""

from __future__ import annotations

from safeshell.base.paths import child
from safeshell.base.patterns import literal, matcher
from safeshell.known.secrets import SECRET_FILES, SECRET_STARTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.disk import Disk

# In the FILES budget, whose unit is visiting one file. A listing is read once, but links can lead to it many times.
NAMES_PER_UNIT = 4  # that are only matched
COMPONENT_COST = 5  # of resolving one name of a path
DIRECTORY_COST = 10  # of entering a directory for `**`

USUAL_SECRETS = (".env", ".env.local", ".envrc")  # besides those that `secrets` lists by name
SPECIAL = "*?])\\"  # the characters that can end a part of a pattern that is not literal


def glob(disk: Disk, pattern: str, cwd: str, dots: bool = False, any_case: bool = False) -> list[str]:
    """The words that match. `**/` goes to any depth, as in zsh and with globstar: the wider of the two readings."""
    words = [""]
    *folders, last = pattern.split("/")
    for name in folders:
        if name == "..":  # Only a directory has a parent.
            words = [word for word in words if _may_have_parent(disk, disk.resolve(word or ".", cwd))]
        if name == "**":
            words = [found for word in words for found in _below(disk, word, cwd, dots)]
        else:
            words = [found + "/" for word in words for found in _matches(disk, word, name, cwd, dots, any_case)]
        words = list(dict.fromkeys(words))
    found = [found for word in words for found in _matches(disk, word, last, cwd, dots, any_case)]
    if literal(last) is not None:
        paths = {word: disk.resolve(word, cwd, follow=False) for word in found if word}
        found = [word for word, path in paths.items() if (disk.kind(path) if last else disk.may_be(path, "dir"))]
    return sorted(found)


def _may_have_parent(disk: Disk, path: str) -> bool:
    return disk.kind(path) != "file" or disk.may_be(path, "dir")


def unseen_match(hole: str, pattern: str) -> str:
    """What stands for the names that fit a pattern where we can't see: the hole, and the end that they all share."""
    last_special = max(map(pattern.rfind, SPECIAL))
    return hole + pattern[last_special + 1 :]


def _matches(disk: Disk, word: str, pattern: str, cwd: str, dots: bool, any_case: bool) -> list[str]:
    """`word`, which ends in a slash or is empty, followed by each name there that fits the pattern."""
    if (exact := literal(pattern)) is not None:
        return [word + exact]
    any_case = any_case and "[:upper:]" not in pattern and "[:lower:]" not in pattern
    fits = matcher(pattern.lower() if any_case else pattern)
    hidden = dots or pattern.startswith((".", "\\."))
    directory = disk.resolve(word or ".", cwd)
    names = disk.entries(directory)
    disk.host.budget.spend("FILES", len(names) // NAMES_PER_UNIT + COMPONENT_COST * word.count("/"))
    found = []
    for name in names:
        if disk.is_unlisted(directory, name):
            found.append((word or "./") + unseen_match(name, pattern))  # What starts with a hole may be anywhere.
            found += [word + secret for secret in _secrets_aimed_at(pattern, hidden)]
        elif (hidden or name[0] != ".") and fits(name.lower() if any_case else name):
            found.append(word + name)
    return found


def _secrets_aimed_at(pattern: str, hidden: bool) -> list[str]:
    """Where we can't see, a pattern that starts as a secret's name does is taken to match it."""
    if pattern.startswith("*"):
        return []
    names = filter(matcher(pattern), [*USUAL_SECRETS, *sorted(SECRET_FILES), *SECRET_STARTS])
    return [name for name in names if hidden or name[0] != "."][:1]


def _below(disk: Disk, word: str, cwd: str, dots: bool) -> list[str]:
    """`word` and each directory below it."""
    found = [(word, disk.resolve(word or ".", cwd))]
    for prefix, path in found:
        disk.host.budget.spend("FILES", DIRECTORY_COST)
        folders = [name for name, kind in disk.entries(path).items() if kind == "dir" and (dots or name[0] != ".")]
        found += [(f"{prefix}{name}/", child(path, name)) for name in folders]
    return [prefix for prefix, _ in found]
