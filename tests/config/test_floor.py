"""The managed file, `[[allow]]`, and trust in work trees."""

import pytest

from safeshell import config as configuration
from safeshell.config import files
from safeshell.config.loosened import loosened
from safeshell.host import Host, state_files

ENTRY = '[[allow]]\nrule = "git.push"\ncommand = "git push -f"'
# The managed file, a setting that it refuses, and one close to that which it admits.
CASES = [
    ('rules.git.push = "deny"', 'rules.git.push = "ask"', 'rules.git.stash = "allow"'),
    ('rules.git.push = "ask"', 'rules.git.push = "allow"', 'rules.git.push = "deny"'),
    ('rules.git.push = "ask"', ENTRY, ENTRY.replace("git.push", "git.stash")),
    ('rules.files.unsaved = "ask"', 'on_loss = "snapshot"', "undo_days = 1"),
    ('rules.files.unsaved = "ask"', 'disposable_paths = ["*"]', 'protected_paths = ["a"]'),
    ("disposable_paths = []", 'disposable_paths = ["a"]', 'on_loss = "snapshot"'),
    ('protected_paths = ["a"]', 'rules.files.protected = "allow"', 'protected_paths = ["b"]'),
    ('protected_branches = ["a"]', 'rules.git.push-default = "ask"', 'rules.git.push = "deny"'),
    ('profile = "strict"', 'profile = "default"', 'profile = "strict"'),
    ('profile = "strict"', 'rules.strict.blocklist = "allow"', 'parser = "bashlex"'),
    ('approve = "never"', 'approve = "read-only"', "audit = false"),
    ("undo = true", "undo = false", "audit = false"),
    ("undo = true", "undo_max_files = 1", "undo_max_files = 20000"),
    ("undo_days = 30", "undo_days = 29", "undo_days = 31"),
    ("audit_mcp = true", "audit = false", "undo = false"),
    ("may_allow = false", "may_allow = true", "may_pause = false"),
    ("may_allow = false", ENTRY, 'rules.git.push = "allow"'),
    ("may_loosen = false", 'rules.git.push = "allow"', 'rules.git.push = "deny"'),
    ("may_loosen = false", "may_loosen = true", 'profile = "strict"'),
    ("nonsense", "undo = false", 'profile = "strict"'),
]


@pytest.fixture
def managed(machine, monkeypatch):
    path = machine.home / "managed.toml"
    monkeypatch.setattr(configuration, "MANAGED_FILE", str(path))
    return path


def state(config):
    settings = {name: value for name, value in vars(config).items() if name != "ignored"}
    return settings | {"allow": [vars(entry) for entry in config.allow]}


@pytest.mark.parametrize(("floor", "refused", "admitted"), CASES)
def test_nothing_goes_below_the_floor(machine, managed, floor, refused, admitted):
    managed.write_text(floor)
    alone = state(machine.load(""))
    for config in (machine.load(refused), machine.load(file=str(machine.user_file))):
        assert (state(config), len(config.ignored)) == (alone, 1)
    assert machine.load(admitted).ignored == []


def test_what_the_managed_file_loosens_can_be_tightened(machine, managed):
    managed.write_text('audit = false\non_loss = "snapshot"\nrules.git.push = "allow"')
    assert len(loosened(machine.host(), machine.load())) == 3
    assert loosened(machine.host(), machine.load('audit = true\non_loss = "ask"\nrules.git.push = "ask"')) == []


def test_an_argument_does_not_lower_the_profile(machine, managed):
    managed.write_text('profile = "strict"')
    assert configuration.require(machine.host(), profile="default").profile == "strict"


def test_a_managed_file_that_cannot_be_read_is_broken(machine, managed):
    assert not machine.load().is_floor_broken
    managed.symlink_to("gone")
    config = machine.load()
    assert (config.is_floor_broken, config.may_allow, config.may_pause) == (True, False, False)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ('rule = "git.push"', "needs either"),
        ('command = "x"', "needs a rule"),
        ('rule = "git.psuh"\ncommand = "x"', 'Did you mean "git.push"'),
        ('rule = "guard.change"\ncommand = "x"', "protects the guard"),
        ('rule = "git.push"\ncommand = "x"\ncdw = "a"', 'Did you mean "cwd"'),
    ],
)
def test_a_wrong_entry_allows_nothing(machine, entry, problem):
    config = machine.load("[[allow]]\n" + entry)
    assert config.allow == [] and problem in config.problems[0]


def test_trust_follows_a_repository_into_its_work_trees(machine):
    def authority(name, text):
        tree = machine.home / name
        (tree / ".safeshell.toml").write_text(text)
        return files.find_layers(Host(tree, {"HOME": str(machine.home)}))[-1].authority

    record = machine.project / ".git/worktrees/tree"
    record.mkdir(parents=True)
    (record / "commondir").write_text("../..")
    (record / "gitdir").write_text(f"{machine.home}/tree/.git")
    for name in ("tree", "impostor"):
        (machine.home / name).mkdir()
        (machine.home / name / ".git").write_text(f"gitdir: {record}")
    state_files.save(machine.host(), files.PINS, {str(machine.project_file): "undo = false"})
    assert authority("tree", "undo = false") == "trusted project"
    assert authority("tree", "audit = false") == "changed project"
    assert authority("impostor", "undo = false") == "untrusted project"
