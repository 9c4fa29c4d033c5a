"""What holds for all rules: their examples, their settings, and where a finding says that it comes from."""

import re

import pytest

from safeshell.known.rules import RULES
from safeshell.policy import UnjudgedError
from safeshell.policy.judge import Judge
from safeshell.world.effects import Effect, OnPath, OnRepository
from tests.world import rules_of


def test_a_reason_shows_the_chain(world):
    setup = """echo '{"scripts": {"reset": "git clean -fdx -e notes -e data"}}' > package.json"""
    (finding,) = world.judge({"command": "npm run reset", "setup": setup}).findings
    assert re.fullmatch(r"npm run reset → git clean -fdx -e notes -e data → .*: \.env", finding.reason)


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.example])
def test_each_rule_stops_its_example(world, rule):
    profile = "strict" if rule.startswith("strict.") or RULES[rule].verdict == "allow" else "default"
    assert rule in rules_of(world.judge({"command": RULES[rule].example, "profile": profile}))


@pytest.mark.parametrize(
    ("settings", "stopped", "passed"),
    [
        ({"rules": {"git.discard": "allow"}}, "rm -rf notes", "git checkout ."),
        ({"protected_paths": ["docs/"]}, "echo x >> docs/guide.md", "cat docs/guide.md"),
        ({"protected_paths": ["*.md"]}, "rm -rf docs", "rm -rf tests"),
        ({"disposable_paths": ["data"]}, "rm -rf notes", "rm -rf data"),
        ({"disposable_paths": ["~/Downloads"]}, "rm ~/Documents/*", "rm ~/Downloads/*"),
        ({"protected_branches": ["rel/*"]}, "git push origin :rel/1", "git push origin :other"),
        ({"wrappers": ["boxed"]}, "boxed --net off rm .env", "other --net off rm .env"),
    ],
)
def test_settings(world, settings, stopped, passed):
    assert world.judge({"command": stopped}, **settings).verdict != "allow"
    assert world.judge({"command": passed}, **settings).verdict == "allow"


@pytest.mark.parametrize("family", [Effect, OnPath, OnRepository])
def test_an_effect_that_no_rule_knows_does_not_pass(world, family):
    trace = world.judge({"command": "rm README.md"}).trace
    effect = type("New", (family,), {})()
    effect.at = trace.effects[0].at
    trace.effects = [effect]
    with pytest.raises(UnjudgedError):
        Judge(trace).review()
