"""The rules that are off by default: how they are turned on, and that they cost nothing until then."""

import pytest

import safeshell
from safeshell.config.files import Layer
from safeshell.config.layers import combine
from tests.programs.test_tables import faults
from tests.test_start_up import loaded_by


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (tmp_path / "safeshell").mkdir()

    def check(settings):
        (tmp_path / "safeshell/config.toml").write_text(settings)
        return {one.rule: one.verdict for one in safeshell.check("npm publish; fly deploy", tmp_path).findings}

    return check


def test_each_rule_can_be_set_in_either_profile(rules):
    assert rules("") == {}
    assert rules('rules.release.deploy = "deny"') == {"release.deploy": "deny"}
    assert rules('profile = "strict"') == {"release.publish": "ask", "release.deploy": "ask"}
    assert rules('profile = "strict"\nrules.release.deploy = "allow"') == {"release.publish": "ask"}


@pytest.mark.parametrize(
    ("below", "above", "is_admitted"),
    [("user", "untrusted project", False), ("user", "trusted project", True), ("managed", "user", False)],
)
def test_who_may_turn_off_what_strict_turns_on(below, above, is_admitted):
    layers = [Layer("a", 'profile = "strict"', below), Layer("b", 'rules.release.publish = "allow"', above)]
    assert bool(combine(layers)["rules"]) == is_admitted


def test_with_the_rules_off_nothing_is_loaded_for_them(tmp_path):
    loaded = loaded_by("git commit -nm wip; git push", tmp_path)
    assert "safeshell.programs.git.remotes" in loaded
    assert not {name for name in loaded if name.endswith((".releases", ".hooks", ".blocklist", ".tables"))}


def test_every_row_is_well_formed():
    # Imported late, as `test_tables` takes every loaded table for that of a program in the index.
    from safeshell.programs import blocklist, releases
    from safeshell.programs.git import hooks

    tables = [releases.PUBLISHES, releases.GOES_LIVE, releases.DEPLOYS, hooks.OTHER_PROGRAMS, *blocklist.REASONS]
    assert [row for table in tables for rows in table.rows.values() for row in rows if faults(row)] == []
