"""Makes each look-up of a stopped case fail in turn. No stop may become a pass.

The failures come from below the host's methods, so that its own handling of them is tested too.
"""

import builtins
import contextlib
import errno
import os
import random
from unittest import mock

import pytest

from tests.world import CORPUS, read_cases, rules_of, sample, setup_of

STOPS = [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path) if case["expect"] != "pass"]
STOPS.sort(key=setup_of)  # The world is made anew only when the setup changes.
SHARES = 16
GIT_FAILS = ["/bin/sh", "-c", "exit 128"]


@contextlib.contextmanager
def watched(world, failing=None):
    """Collects the look-ups that are made in the world. The one that is `failing` fails each time."""
    seen = {}

    def on_path(name, real):
        def call(path, *args, **options):
            if isinstance(path, str) and path.startswith(str(world.root)):
                seen[name, path] = None
                if (name, path) == failing:
                    raise OSError(errno.EIO, os.strerror(errno.EIO), path)
            return real(path, *args, **options)

        return call

    def spawn(program, argv, environment, real=os.posix_spawn, **options):
        question = ("git", " ".join(argv[argv.index("-C") :]))
        seen[question] = None
        if question == failing:
            program, argv = GIT_FAILS[0], GIT_FAILS
        return real(program, argv, environment, **options)

    on_paths = {name: on_path(name, getattr(os, name)) for name in ("lstat", "scandir", "readlink")}
    with (
        mock.patch.multiple(os, posix_spawn=spawn, **on_paths),
        mock.patch.object(builtins, "open", on_path("open", open)),
    ):
        yield seen


def faults(world, case, choose=list):
    """The look-ups whose failure lets the case through, or makes us crash."""
    world.prepare(setup_of(case))
    with watched(world) as lookups:
        assert world.judge(case).verdict != "allow"
    found = []
    for lookup in choose(list(lookups)):
        with watched(world, failing=lookup):
            result = world.judge(case)
        if result.verdict == "allow" or "internal.error" in rules_of(result):
            name, target = lookup
            where = target.replace(str(world.root), "")
            found.append(f"{case.get('command', case.get('input'))!r}: {result.verdict} if this fails: {name} {where}")
    return found


def test_failures_reach_the_host(world):
    case = {"command": "bash clean.sh", "setup": "echo 'rm -rf notes' > clean.sh"}
    world.prepare(case["setup"])
    with watched(world) as lookups:
        assert rules_of(world.judge(case)) == ["files.unsaved"]
    first_of_kind = {
        "lstat": f"{world.project}/notes",
        "scandir": f"{world.project}/notes",
        "open": f"{world.project}/clean.sh",
        "git": next(target for name, target in lookups if name == "git" and " status " in target),
    }
    for lookup in first_of_kind.items():
        with watched(world, failing=lookup):
            assert rules_of(world.judge(case)) in (["files.unknown"], ["shell.unread"]), lookup


def test_the_search_for_hard_links(world):
    assert faults(world, {"command": "echo x > docs/settings", "setup": "ln .env docs/settings"}) == []


def test_sample(world):
    chance = random.Random(1)

    def some(lookups):
        """Most are of paths that nothing rests on, so the rarer kinds are all taken."""
        stats = [lookup for lookup in lookups if lookup[0] == "lstat"]
        return [lookup for lookup in lookups if lookup not in stats] + chance.sample(stats, min(len(stats), 4))

    cases = sorted(chance.sample(STOPS, 20), key=STOPS.index)
    assert [fault for case in cases for fault in faults(world, case, some)] == []


@pytest.mark.long
@pytest.mark.parametrize("share", range(SHARES))
def test_corpus(world, share):
    assert [fault for case in sample(STOPS[share::SHARES], one_in=5) for fault in faults(world, case)] == []
