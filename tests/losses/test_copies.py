"""Which paths are only copies."""

import pytest

from safeshell.losses.copies import OnlyCopies
from safeshell.losses.zones import Zones


def copies_before_last_effect(world, command="rm -r notes", setup="", **options):
    trace = world.judge({"command": command, "setup": setup}).trace
    return OnlyCopies(Zones(trace.host, trace.config, trace.effects), trace.effects[-1].at.disk, **options)


def names(copies, paths):
    return [copies.zones.name(path) for path in paths]


def test_many_paths_are_asked_about_at_once(world):
    copies = copies_before_last_effect(world)
    paths = [f"{world.project}/{name}" for name in ("README.md", "src/main.py", "dist", ".env", "src/main.py", "gone")]
    assert names(copies, copies.among(paths)) == ["src/main.py", ".env"]


@pytest.mark.parametrize(("for_undo", "found"), [(False, ["odd/a.md"]), (True, ["odd/a.md", "odd/link"])])
def test_a_link_counts_only_if_asked_for(world, for_undo, found):
    setup = "mkdir odd; echo x > odd/a.md; ln -s a.md odd/link"
    copies = copies_before_last_effect(world, setup=setup, for_undo=for_undo)
    assert names(copies, copies.among([f"{world.project}/odd"])) == found


@pytest.mark.parametrize(("before", "lost"), [("mv src/main.py x", ["src/main.py"]), ("cp src/main.py x", [])])
def test_an_only_copy_is_followed_where_the_command_takes_it(world, before, lost):
    copies = copies_before_last_effect(world, f"{before} && rm x")
    assert names(copies, copies.lost_with(f"{world.project}/x")) == lost


@pytest.mark.parametrize(("for_undo", "found"), [(False, ["odd/dev.db"]), (True, ["odd/dev.db", "odd/test.db"])])
def test_a_database_named_as_a_tests_is_saved_but_not_asked_about(world, for_undo, found):
    setup = "mkdir odd; echo x > odd/dev.db; echo y > odd/test.db"
    copies = copies_before_last_effect(world, setup=setup, for_undo=for_undo)
    assert names(copies, copies.among([f"{world.project}/odd"])) == found
