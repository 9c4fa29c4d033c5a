"""Times each stage on a short, a typical and a long command. Run by `make bench`, not by `make test`."""

import pytest

from corpus import hostile
from safeshell.config import Config
from safeshell.evaluate import evaluate
from safeshell.host import Host
from safeshell.policy.judge import Judge
from safeshell.syntax import parse
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Trace
from tests.world import World

COMMANDS = {
    "short": "ls -la",
    "typical": 'for f in src/*.py; do wc -l "$f"; done | sort -n > /tmp/sizes && rm -rf dist',
    "long": hostile.script(200),
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("stages"))

    def follow(command):
        request = ShellCommand(command)
        trace = Trace(request, Host(world.project, world.environ), Config())
        evaluate(request, trace)
        return trace

    return follow


@each_command
@pytest.mark.parametrize("parser", ["native", "bashlex"])
def test_parse(benchmark, command, parser):
    assert not benchmark(parse, command, parser).error


@each_command
def test_parse_and_evaluate(benchmark, follow, command):
    assert benchmark(follow, command).calls


@each_command
def test_judge(benchmark, follow, command):
    def judge(trace):
        judge = Judge(trace)
        judge.review()
        return judge.findings

    assert benchmark.pedantic(judge, setup=lambda: ((follow(command),), {}), rounds=50) == []
