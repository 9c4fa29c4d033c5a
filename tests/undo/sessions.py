"""Made-up sessions of two agents and a user, after which `undo --session` must do exactly what it promises.

    python -m tests.undo.sessions COUNT [SEED]

A command is only ever text here: the generator does the damage itself, in a temporary folder.
"""

import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.undo.conftest import Desk, new_desk

NAMES = ("src/main.py", "README.md", "notes/ideas.md", "notes/plan.md", "draft.md", "src/new.py")
COMMITTED = "committed"
USER = "user"
OURS, OTHER = "first", "second"


class Change(NamedTuple):
    author: str
    before: str | None
    after: str | None
    is_in_doubt: bool  # whether it came while a call was open whose end the client never reported


class Story:
    def __init__(self, desk: Desk, seed: int) -> None:
        self.desk = desk
        self.random = random.Random(seed)
        self.changes: dict[str, list[Change]] = defaultdict(list)
        self.told: list[str] = []
        self._open: set[str] = set()  # the sessions with such a call
        self._written = 0

    def tell(self) -> None:
        for self.desk.session in (OURS, OTHER):
            self.desk.prompt()
        steps = [self.edit, self.write, self.remove, self.program, self.declined, self.interrupted, self.waiting]
        steps += [self.user, self.user, self.prompt]
        for _ in range(self.random.randint(3, 12)):
            self.desk.session = self.random.choice([OURS, OURS, OURS, OTHER])
            step = self.random.choice(steps)
            self.told.append(f"{self.desk.session}: {step.__name__}")
            step()

    def text(self, name: str) -> str | None:
        path = self.desk.project / name
        return path.read_text() if path.exists() else None

    def change(self, author: str, name: str, how: str) -> None:
        before = self.text(name)
        self._written += 1
        fresh = f"{author}{self._written} wrote{self._written}\n"
        after = {"delete": None, "empty": "", "replace": fresh, "extend": (before or "") + fresh}[how]
        if after == before:
            return
        path = self.desk.project / name
        path.parent.mkdir(exist_ok=True)
        if after is None:
            path.unlink()
        else:
            path.write_text(after)
        self.changes[name].append(Change(author, before, after, bool(self._open)))
        self.told.append(f"  {name}: {before!r} -> {after!r}")

    def damage(self, author: str) -> None:
        for name in self.random.sample(NAMES, self.random.randint(1, 3)):
            self.change(author, name, self.random.choice(["delete", "empty", "replace", "extend"]))

    def confirmed(self, name: str, how: str) -> None:
        open_calls, self._open = self._open, set()
        self.change(self.desk.session, name, how)
        self._open = open_calls

    def edit(self) -> None:
        name = self.random.choice(NAMES)
        if text := self.text(name):
            with self.desk.running(tool="Edit", file_path=name, old_string=text, new_string=text + "more"):
                self.confirmed(name, "extend")

    def write(self) -> None:
        name = self.random.choice(NAMES)
        with self.desk.running(tool="Write", file_path=name, content="new"):
            self.confirmed(name, "replace")

    def remove(self) -> None:
        name = self.random.choice(NAMES)
        with self.desk.running(f"rm -f {name}"):
            self.confirmed(name, "delete")

    def program(self) -> None:
        with self.desk.running(f"some-tool {self._written}"):
            for name in self.random.sample(NAMES, self.random.randint(0, 3)):
                self.confirmed(name, self.random.choice(["delete", "empty", "replace", "extend"]))

    def declined(self) -> None:
        self.desk.hook(self.random.choice(["rm -rf notes src", "git reset --hard", "git clean -fd", "some-tool"]))
        self._open.add(self.desk.session)

    def interrupted(self) -> None:
        self.desk.hook(f"slow-tool {self._written}")
        self._open.add(self.desk.session)
        self.damage(self.desk.session)
        if self.random.random() < 0.5:
            self.prompt()

    def waiting(self) -> None:
        """The user works on while a prompt waits, and then approves."""
        with self.desk.running("cat .env; some-tool"):
            self.change(USER, self.random.choice(NAMES), "extend")

    def user(self) -> None:
        self.damage(USER)

    def prompt(self) -> None:
        self.desk.prompt()
        self._open.discard(self.desk.session)

    def check(self) -> Counter:
        """Raises AssertionError. Counts what became of the files."""
        before = {name: self.text(name) for name in NAMES}
        said = self.desk.undo("--yes", "--session", OURS).output
        outcomes: Counter = Counter()
        for name in NAMES:
            outcome = self._outcome(name, before[name], self.text(name))
            assert outcome, "\n".join([*self.told, f"{name}: {before[name]!r} became {self.text(name)!r}", said])
            outcomes[outcome] += 1
        if "Brought back" in said:
            self.desk.redo()
            assert {name: self.text(name) for name in NAMES} == before, "\n".join([*self.told, "redo", said])
        return outcomes

    def _outcome(self, name: str, before: str | None, now: str | None) -> str:
        """Empty if it is wrong."""
        changes = self.changes[name]
        chain = []
        for change in reversed(changes):
            if change.author != OURS or change.is_in_doubt:
                break
            chain.append(change)
        start = chain[-1].before if chain else before
        if start and start != COMMITTED:  # There was an only copy when the agent took over, or it never did.
            return ("brought back" if start != before else "untouched") if now == start else ""
        if now in (before, start):
            return "" if not now and self._is_owed(changes) else "left"
        # Nothing is at stake, so an earlier version may return, unless the user has plainly thrown the file away.
        # Nothing can tell who did that during a call, and a change that was changed back leaves no trace.
        is_unclear = any(one.after == before and (one.author == OURS or one.is_in_doubt) for one in changes)
        is_earlier = any(one.before == now for one in changes)
        return "brought back in doubt" if is_earlier and (chain or is_unclear) else ""

    def _is_owed(self, changes: list[Change]) -> bool:
        """Whether an interrupted call of ours, and nothing else that is in doubt, has wiped the user's only copy."""
        doubted = [change for change in changes if change.is_in_doubt]
        if len(doubted) != 1 or doubted[0] is not changes[-1] or self._others_were_open():
            return False
        was_users = all(change.author != OURS for change in changes[:-1])
        return was_users and doubted[0].author == OURS and doubted[0].before not in (None, "", COMMITTED)

    def _others_were_open(self) -> bool:
        return f"{OTHER}: declined" in self.told or f"{OTHER}: interrupted" in self.told


def play(desk: Desk, seed: int) -> Counter:
    story = Story(desk, seed)
    story.tell()
    return story.check()


def main(count: int, first_seed: int = 0) -> None:
    outcomes: Counter = Counter()
    for seed in range(first_seed, first_seed + count):
        with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as monkeypatch:
            try:
                outcomes += play(new_desk(Path(folder), monkeypatch), seed)
            except AssertionError as error:
                outcomes["FAILED"] += 1
                print(f"seed {seed}:\n{error}\n", flush=True)
            os.chdir("/")
    print(dict(outcomes))
    sys.exit(bool(outcomes["FAILED"]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
