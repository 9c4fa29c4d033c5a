"""The way forward from a stopped git command: one that fits it, works in this state, and loses nothing."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote
from safeshell.base.paths import basename, lineage, parent, relative
from safeshell.known.secrets import is_precious
from safeshell.policy import hints
from safeshell.world.effects import Delete
from safeshell.world.git_effects import Drop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.losses.git import Discarded
    from safeshell.losses.refs import DroppedStash, LeftBehind
    from safeshell.world.git_effects import Discard, GitStep
    from safeshell.world.repository import Repository

NAMED = 6  # the most paths or stashes that a hint lists
PLAIN_SIGNS = "/._-+,:=@"  # that need no quotes
SHORT_ID = 12
STEP_BY_STEP = "Run the steps before this one on their own, and keep what they leave in those files."


def _word(text: str) -> str:
    is_plain = text.isascii() and all(letter.isalnum() or letter in PLAIN_SIGNS for letter in text)
    return text if text and is_plain else quote(text)


class Hints:
    """For one step. Commands are spelt for the directory that the stopped one starts in."""

    def __init__(self, repository: Repository, effect: GitStep) -> None:
        self._repository = repository
        self._effect = effect
        self._host = repository.disk.host
        self._cwd = self._host.real(self._host.cwd)

    def _path(self, path: str) -> str:
        name = relative(path, self._cwd)
        return _word("./" + name if name.startswith("-") else name)

    def _git(self) -> str:
        root, git_dir = self._effect.root, self._effect.git_dir
        words = ["git"] if root == self._cwd else ["git", "-C", self._path(root)]
        if git_dir:
            words += [_word(f"--git-dir={git_dir}"), "--work-tree=."]
        return " ".join(words)

    def _free(self, path: str) -> str:
        while self._repository.disk.kind(path):
            path += "~"
        return path

    # Files.

    def for_edits(self, effect: Discard, paths: list[str]) -> str:
        if self._rests_on_earlier_steps(paths):
            return STEP_BY_STEP
        is_hidden = any(self._repository.mark(path) for path in paths)
        if not is_hidden and self._can_stash():
            return f"To keep them: {self._stash('', effect, paths)}"
        if effect.manner == "evict":
            return self._move_out(paths)
        if len(paths) > NAMED or not all(self._host.kind(path) == "file" for path in paths):
            return "Copy the files elsewhere first: a stash can't take them in this state."
        copies = [f"cp {self._path(path)} {self._path(self._free(path + '.kept'))}" for path in paths]
        return f"To keep them: {' && '.join(copies)}"

    def for_others(self, effect: Discard, lost: Discarded) -> str:
        if self._rests_on_earlier_steps(lost.others):
            return STEP_BY_STEP
        if lost.overwritten:
            return self._move_aside(lost.overwritten)
        entries = self._entries(lost.cleaned)
        is_plain = not any(is_precious(path) or path.endswith("/.git") for path in lost.cleaned)
        if is_plain and effect.manner == "clean" and self._can_stash():
            are_untracked = all(self._repository.work().get(entry) == {"untracked"} for entry in entries)
            return f"To keep them: {self._stash(' -u' if are_untracked else ' --all', effect, entries)}"
        if effect.manner == "clean":
            return self._spare(effect, entries)
        return self._move_out([entry.rstrip("/") for entry in entries])

    def _rests_on_earlier_steps(self, paths: list[str]) -> bool:
        """Whether the command itself puts this work there, so that what is run before it would miss it."""
        state, disk = self._repository.state, self._repository.disk
        is_brought_back = not state.foreign.isdisjoint(paths)
        return is_brought_back or any(next(disk.changes_at(path), None) for path in paths[:NAMED])

    def _can_stash(self) -> bool:
        """Mid-merge a stash fails or ends the merge. It also fails for an intended file, and loses an assumed edit."""
        git = self._repository.git
        is_marked = git.marked("conflict") or git.marked("intended") or git.marked("assumed")
        return not is_marked and not git.operation() and git.commit("HEAD") is not None

    def _stash(self, options: str, effect: Discard, paths: list[str]) -> str:
        if len(paths) > NAMED and is_known("".join(effect.pathspecs)) and effect.cwd == effect.root:
            words = effect.pathspecs
        elif len(paths) > NAMED and not effect.pathspecs:
            words = []
        else:
            names = [relative(path.rstrip("/"), effect.root) for path in paths]
            words = [f":(literal){name}" if name[0] == ":" or set(name) & set("*?[\\") else name for name in names]
        return " ".join([f"{self._git()} stash push{options}", *(["--"] if words else []), *map(_word, words)])

    def _entries(self, files: list[str]) -> list[str]:
        """The files as git lists them: a folder with nothing tracked in it as a whole."""
        work = self._repository.work()
        tops = [next((above + "/" for above in lineage(file) if above + "/" in work), file) for file in files]
        return list(dict.fromkeys(tops))

    def _spare(self, effect: Discard, entries: list[str]) -> str:
        words = effect.at.words
        if len(entries) > NAMED or "clean" not in words or not is_known("".join(words)):
            return "Name the paths to clean, after a look with -n."
        sign = "!" if effect.takes == ["ignored"] else ""
        names = [relative(entry.rstrip("/"), effect.root) for entry in entries]
        escaped = ["".join(["\\" + letter if letter in "*?[\\ " else letter for letter in name]) for name in names]
        after = words.index("clean") + 1
        spared = [word for name in escaped for word in ("-e", f"{sign}/{name}")]
        return f"To spare them, run instead: {' '.join(map(_word, [*words[:after], *spared, *words[after:]]))}"

    def _move_aside(self, files: list[str]) -> str:
        """As for a delete, which also keeps an ignored file ignored under its new name."""
        for_files = hints.Hints(self._host)
        command = ""
        for file in files[:NAMED]:
            removal = Delete(file)
            removal.at = self._effect.at
            command = for_files.keeping(removal, file)
        return f"To keep them: {command}" if command else hints.IN_WORDS

    def _move_out(self, paths: list[str]) -> str:
        """Into a new folder beside the work tree."""
        root = self._host.git_root(parent(self._effect.root)) or self._effect.root
        if len(paths) > NAMED or len(set(map(basename, paths))) < len(paths) or not self._host.can_be_project(root):
            return "Move them elsewhere first."
        folder = self._path(self._free(root + "-kept"))
        return f"To keep them: mkdir {folder} && mv {' '.join(map(self._path, paths))} {folder}"

    # Commits.

    def for_commits(self, left: LeftBehind) -> str:
        if left.stranded.made or not isinstance(left.tip, str):
            return "To keep them, make a branch before this step."
        is_head = left.ref.endswith("HEAD")
        name = "detached-work" if is_head else left.ref.split("/", 3 if "/remotes/" in left.ref else 2)[-1] + "-backup"
        tip = left.stranded.real[0].id if isinstance(self._effect, Drop) else left.tip
        # Where every branch is rewritten, a new one would be too.
        verb = "tag" if isinstance(self._effect, Drop) and self._effect.ref.endswith("/") else "branch"
        return f"To keep them: {self._git()} {verb} {_word(self._free_ref(name))} {tip[:SHORT_ID]}"

    def for_stashes(self, stashes: list[DroppedStash]) -> str:
        tips = [stash.tip[:SHORT_ID] for stash in stashes if isinstance(stash.tip, str)]
        if len(tips) < len(stashes) or len(tips) > NAMED:
            return "Apply what is still needed first."
        return "To keep it: " + " && ".join([f"{self._git()} branch stash-{tip} {tip}" for tip in tips])

    def _free_ref(self, name: str) -> str:
        refs = self._repository.git.refs()
        while f"refs/heads/{name}" in refs or f"refs/tags/{name}" in refs:
            name += "-2"
        return name
