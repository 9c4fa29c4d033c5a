import os
import subprocess
import sys

import pytest

import safeshell
from safeshell import config as configuration
from safeshell.config import files
from safeshell.host import Host, state_files

# The user's file, the project's, the setting, and its value without and with trust.
CASES = [
    ("", 'profile = "strict"', "profile", "strict", "strict"),
    ('profile = "strict"', 'profile = "default"', "profile", "strict", "default"),
    ("", 'parser = "bashlex"', "parser", "native", "bashlex"),
    ("", 'parser = "native"', "parser", "native", "native"),
    ("", 'approve = "read-only"', "approve", "never", "read-only"),
    ('approve = "read-only"', 'approve = "never"', "approve", "never", "never"),
    ("", 'on_loss = "snapshot"', "on_loss", "ask", "snapshot"),
    ("", "undo = false", "undo", True, False),
    ("", "undo_days = 1", "undo_days", 14, 1),
    ("", "audit = false", "audit", True, False),
    ("", "audit_mcp = true", "audit_mcp", False, True),
    ('disposable_paths = ["a"]', 'disposable_paths = ["b"]', "disposable_paths", ["a"], ["a", "b"]),
    ('protected_paths = ["a"]', 'protected_paths = ["b"]', "protected_paths", ["a", "b"], ["a", "b"]),
    ('protected_branches = ["a"]', "protected_branches = []", "protected_branches", ["a"], ["a"]),
    ("", 'wrappers = ["with-env"]', "wrappers", ["with-env"], ["with-env"]),
    ('approve = "read-only"', 'wrappers = ["with-env"]', "wrappers", (), ["with-env"]),
    ("", 'rules.git.push = "deny"', "rules", {"git.push": "deny"}, {"git.push": "deny"}),
    ("", 'rules.files.critical = "ask"', "rules", {}, {"files.critical": "ask"}),
    ('rules.git.push = "deny"', 'rules.git.push = "ask"', "rules", {"git.push": "deny"}, {"git.push": "ask"}),
]


def pin(machine, text):
    state_files.save(machine.host(), files.PINS, {str(machine.project_file): text})


@pytest.mark.parametrize(("user", "project", "key", "untrusted", "trusted"), CASES)
def test_a_project_only_tightens_until_trusted(machine, user, project, key, untrusted, trusted):
    config = machine.load(user, project)
    assert (getattr(config, key), bool(config.ignored), config.problems) == (untrusted, untrusted != trusted, [])
    pin(machine, project)
    config = machine.load()
    assert (getattr(config, key), config.ignored) == (trusted, [])


def test_trust_lapses_when_the_file_changes(machine):
    pin(machine, "undo = false")
    assert not machine.load(project="undo = false").undo
    assert machine.load(project="undo = false\naudit = false").undo


def test_authority_does_not_come_from_position(machine):
    def authorities(**options):
        return [layer.authority for layer in files.find_layers(machine.host(), **options)]

    machine.load(project="undo = false")
    assert authorities() == ["untrusted project"]
    assert authorities(file=str(machine.project_file)) == ["user"]
    pin(machine, "undo = false")
    machine.load(user="")
    assert authorities() == ["user", "trusted project"]


def test_two_projects_in_one_slot_keep_their_own_settings(machine, monkeypatch):
    monkeypatch.setattr(files, "SLOTS", 1)
    other = machine.home / "other"
    other.mkdir()
    (other / ".safeshell.toml").write_text("undo = false")
    pin(machine, "undo = false")
    assert not machine.load(project="undo = false").undo
    assert configuration.load(Host(other, {"HOME": str(machine.home)})).undo
    assert not machine.load().undo


def test_a_named_file_is_taken_as_it_is_and_alone(machine):
    config = machine.load('profile = "strict"', "undo = false", file=str(machine.project_file))
    assert (config.undo, config.profile) == (False, "default")


def test_the_cache_follows_content_not_time(machine):
    assert machine.load("undo_days = 1").undo_days == 1
    before = machine.user_file.stat()
    machine.user_file.write_text("undo_days = 2")
    os.utime(machine.user_file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert machine.load().undo_days == 2
    machine.user_file.unlink()
    assert machine.load().undo_days == 14


@pytest.mark.parametrize("damage", ["", "{", "[1]", "3"])
def test_a_damaged_cache_is_made_again(machine, damage):
    machine.load("undo_days = 1")
    [kept] = machine.state.iterdir()
    kept.write_text(damage)
    assert machine.load().undo_days == 1


def test_a_state_directory_that_cannot_be_made_is_harmless(machine):
    (machine.home / ".local").touch()
    config = machine.load("undo_days = 1")
    assert (config.undo_days, config.problems) == (1, [])


def test_require_writes_nothing_and_checks_its_choices(machine):
    machine.user_file.write_text('profile = "strict"')
    assert configuration.require(machine.host(), profile="Default", parser=None).profile == "default"
    with pytest.raises(ValueError, match='parser: expected "native" or "bashlex"'):
        configuration.require(machine.host(), parser="yacc")
    assert not machine.state.exists()


def test_a_warm_hook_call_imports_nothing_slow(machine):
    machine.load('profile = "strict"', '[[custom]]\nprogram = "npm"')
    program = """if True:
        import sys
        from safeshell import Result, config
        from safeshell.agents import audit
        from safeshell.host import Host
        settings = config.load(Host())
        audit.record(Host(), settings, "id", "Bash", "go test ./auth/... -run TestToken -count=1", Result([]))
        print(settings.profile, settings.custom[0].program, *sys.modules)
    """
    environ = {"HOME": str(machine.home), "PYTHONPATH": os.path.dirname(safeshell.__path__[0])}
    output = subprocess.check_output([sys.executable, "-Sc", program], cwd=machine.project, env=environ, text=True)
    profile, custom, *modules = output.split()
    assert (profile, custom, (machine.state / "audit.jsonl").exists()) == ("strict", "npm", True)
    assert not {"tomllib", "re", "json", "typing", "enum", "collections", "functools", "hashlib"} & set(modules)
