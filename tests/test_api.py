"""The entry point fails closed, and leaves its caller's interpreter as it was."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import safeshell
from safeshell import api, programs
from safeshell.base.options import Grammar
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world import effects
from safeshell.world.requests import Request
from tests.world import World, rules_of


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("api"))


class Trash(effects.Delete):
    pass


class NewEffect(effects.Effect):
    pass


class NewOnPath(effects.OnPath):
    path = "notes"


class NewOnRepository(effects.OnRepository):
    root = "/"


@pytest.mark.parametrize(
    ("effect", "rules"),
    [
        (Trash("notes", recursive=True), ["files.unsaved"]),
        (Trash("dist", recursive=True), []),
        (NewEffect(), ["internal.error"]),
        (NewOnPath(), ["internal.error"]),
        (NewOnRepository(), ["internal.error"]),
        (effects.Act("no.such-rule", "Does something"), ["internal.error"]),
    ],
)
def test_an_effect_that_is_new_does_not_pass_unjudged(world, monkeypatch, effect, rules):
    monkeypatch.setitem(programs.PROGRAMS, "sync", (Grammar(), lambda _call: [effect]))
    assert rules_of(world.judge({"command": "sync"})) == rules


def test_a_request_without_a_reader_asks(world):
    assert rules_of(api.judge(Request(), Host(world.project, world.environ), Config())) == ["internal.error"]


def test_check_leaves_the_interpreter_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    nested = "echo " + "$(echo " * 60 + "x" + ")" * 60
    before = sys.getrecursionlimit(), gc.isenabled()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda command: safeshell.check(command, tmp_path), [nested, "ls"] * 20))
    assert {result.verdict for result in results} == {"allow"}
    assert (sys.getrecursionlimit(), gc.isenabled()) == before
