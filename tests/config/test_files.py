import inspect
import os
import re
from pathlib import Path

import pytest

from safeshell.config import Config
from safeshell.config.schema import SETTINGS

SAMPLE = """\
profile = "strict"
protected_paths = ["docs/**"]
undo_days = 3

[rules]
"git.push" = "deny"

[[custom]]
program = "npm"
subcommand = "publish"
"""
SPELLINGS = {
    "plain": SAMPLE,
    "crlf": SAMPLE.replace("\n", "\r\n"),
    "bom": "\ufeff" + SAMPLE,
    "blank lines": SAMPLE.replace("\n", "\n \n"),
    "letter case": SAMPLE.replace('profile = "strict"', 'Profile = "STRICT"').replace("[rules]", "[Rules]"),
    "dashes": SAMPLE.replace("undo_days", "undo-days"),
    "unquoted id": SAMPLE.replace('"git.push"', "git.push"),
    "one string for a list": SAMPLE.replace('["docs/**"]', '"docs/**"'),
    "one custom table": SAMPLE.replace("[[custom]]", "[custom]"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(machine, spelling):
    config = machine.load(SPELLINGS[spelling])
    assert (config.problems, config.profile, config.undo_days) == ([], "strict", 3)
    assert (config.protected_paths, config.rules) == (["docs/**"], {"git.push": "deny"})
    assert [(rule.id, rule.program, rule.subcommand, rule.flags, rule.verdict) for rule in config.custom] == [
        ("custom.npm-publish", "npm", ["publish"], [], "ask")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('profil = "strict"', 'profil: unknown key. Did you mean "profile"?'),
        ('profile = "paranoid"', 'profile: expected "default" or "strict", not \'paranoid\''),
        ("\nprofile = strict", "(at line 2, column 11). Text needs straight quotes"),
        ('profile =\xa0"strict"', r"invisible character '\xa0'"),
        ('profile = "strict\r\n', "Close the quote"),
        ("profile: strict", 'Write it as key = "value"'),
        ("undo = true\nundo = false\n", "set twice"),
        ('audit = "false"', "audit: expected true or false"),
        ("undo_days = true", "undo_days: expected a whole number"),
        ("undo_days = 0", "undo_days: expected a whole number"),
        ('protected_paths = ["$HOME/x"]', '"~/from/home"'),
        ('protected_branches = "main, dev"', "one branch or glob in each string"),
        ('[rules]\n"git.psuh" = "deny"', 'rules.git.psuh: unknown key. Did you mean "git.push"?'),
        ('[rules]\n"git.push" = "block"', 'expected "allow" or "ask" or "deny"'),
        ('[rules]\nprofile = "strict"', "Move it above the first [table]"),
        ("rules = 3", "rules: expected a table"),
        ('[[custom]]\nmessage = "No."', "custom rule 1: needs a program"),
        ('[[custom]]\nprogram = "rm"\nflags = ["force"]', "custom rule 1: flags: expected options with their dashes"),
        ('[[custom]]\nprogram = "rm"\nverdict = "allow"', 'expected "ask" or "deny"'),
        ('[[custom]]\nprogram = "rm"\nid = "guard.off"', "built-in rule"),
        ('"\\u001b[2J" = 1', r"\x1b[2J: unknown key"),
        (SAMPLE.encode("utf-16"), "line 1 is not UTF-8"),
        ("\n# café".encode("latin-1"), "line 2 is not UTF-8"),
        pytest.param("#" * 200_000, "is longer than", id="huge"),
        pytest.param("a = " + "[" * 50_000, "valid TOML", id="deep"),
    ],
)
def test_a_problem_names_its_place_and_its_fix(machine, text, message):
    [problem] = machine.load(text).problems
    assert problem.startswith(f"{machine.user_file}: ")
    assert message in problem


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: os.symlink("gone", path)])
def test_what_is_no_file_is_a_problem(machine, make):
    make(machine.project_file)
    assert "can't be read" in machine.load().problems[0]


@pytest.mark.parametrize("fault", ["typo = 1", "parser = native", 'wrappers = ["a",', 'approve = "never'])
def test_a_broken_file_keeps_only_what_tightens(machine, fault):
    config = machine.load(f'disposable_paths = ["data"]\n{fault}\n{SAMPLE}')
    assert len(config.problems) == 1
    assert (config.profile, config.rules, len(config.custom)) == ("strict", {"git.push": "deny"}, 1)
    assert (config.disposable_paths, config.undo_days) == ((), 14)


@pytest.mark.parametrize("header", ["[[custom]", "[custom]]", "[[custom]] x", "[custom]"])
def test_a_broken_header_does_not_narrow_the_rule_before_it(machine, header):
    config = machine.load(f'[[custom]]\nprogram = "npm"\n{header}\nsubcommand = "push"\n[rules]\ngit.push = "deny"')
    assert [(rule.program, rule.subcommand) for rule in config.custom] == [("npm", [])]
    assert (config.rules, len(config.problems)) == ({"git.push": "deny"}, 1)


def test_a_stray_line_does_not_take_the_one_before_it(machine):
    config = machine.load('profile = "strict"\nstray words\n[rules]\nmore of them\ngit.push = "deny"')
    assert (config.profile, config.rules) == ("strict", {"git.push": "deny"})


@pytest.mark.parametrize(("rules", "is_cut"), [(100, False), (101, True)])
def test_a_long_broken_file_says_where_it_is_cut(machine, rules, is_cut):
    config = machine.load('[[custom]]\nprogram = "npm"\n' * rules + "typo")
    assert (len(config.custom), "first 200 statements" in config.problems[0]) == (100, is_cut)


def test_every_field_can_be_set_and_is_kept():
    derived = ("locked", "is_profile_fixed", "is_floor_broken", "problems", "ignored", "lapsed")
    names = list(inspect.signature(Config).parameters)
    assert set(names) == {*SETTINGS, "rules", "custom", "allow", *derived}
    assert vars(Config(**{name: name for name in names})) == {name: name for name in names}


def test_a_custom_rule_is_dropped_rather_than_widened(machine):
    assert machine.load('[[custom]]\nprogram = "git"\nsubcomand = "push"').custom == []
    assert machine.load('[[custom]]\nprogram = "git"\nverdict = "block"').custom[0].verdict == "ask"


def test_the_manual_has_every_setting_and_valid_examples(machine):
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text()
    assert [key for key in SETTINGS if f"`{key}`" not in manual] == []
    assert {len(machine.load(text).problems) for text in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)} == {0}
