import json
import os
import tomllib

import pytest

from safeshell.install import entries, managed
from safeshell.install.registration import Registration
from safeshell.install.settings import SettingsError
from safeshell.known.clients import CLAUDE, CLIENTS


@pytest.fixture
def fit(monkeypatch):
    """The copy that runs the tests may lie in anyone's home."""
    monkeypatch.setattr(managed, "unfitness", lambda _: "")


def put_entries(world, agent="claude"):
    for change in Registration(CLIENTS[agent], "managed", world.project).changes(install=True):
        world.put(change.path, change.new)


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.long
@pytest.mark.parametrize("agent", CLIENTS)
def test_round_trip(world, etc, fit, agent):
    options = ("--agent", agent, "--scope", "managed")
    earlier = os.umask(0o077)
    try:
        assert world.cli("install", *options).exit_code == 0
    finally:
        os.umask(earlier)
    assert all(path.stat().st_mode & 0o077 in (0o044, 0o055) for path in etc.rglob("*"))
    assert not any("s home" in path.read_text() for path in files_in(etc))
    assert "Already installed" in world.cli("install", *options).output
    assert world.cli("doctor", "--agent", agent).exit_code == 0
    world.cli("uninstall", *options)
    assert files_in(etc) == []


@pytest.mark.long
def test_a_drop_in_can_drop_the_users_hook_but_not_a_managed_one(world, etc, fit):
    [change] = Registration(CLAUDE, "user", world.project).changes(install=True)
    world.put(change.path, change.new)
    world.put(etc / "claude/managed-settings.d/10-only.json", {"allowManagedHooksOnly": True})
    report = world.cli("doctor")
    assert (report.exit_code, "10-only.json: allowManagedHooksOnly" in report.output) == (1, True)
    put_entries(world)
    change.path.unlink()
    world.put(world.project / ".claude/settings.json", {"disableAllHooks": True})
    assert world.cli("doctor").exit_code == 0
    world.put(etc / "claude/managed-settings.d/20-off.json", {"disableAllHooks": True})
    assert world.cli("doctor").exit_code == 1


@pytest.mark.parametrize(("added", "status"), [({}, 0), ({"async": True}, 1)])
@pytest.mark.long
def test_an_administrators_own_entry_is_tried(world, etc, added, status):
    entry = {"type": "command", "command": str(entries.SCRIPT), **added}
    world.put(etc / "claude/managed-settings.d/50-ours.json", {"hooks": {"PreToolUse": [{"hooks": [entry]}]}})
    assert world.cli("doctor").exit_code == status


@pytest.mark.parametrize(
    ("part", "mode", "said"),
    [
        ("lib/safeshell/api.py", 0o644, ""),
        ("lib/safeshell/api.py", 0o664, "changed by other users"),
        ("lib/safeshell/api.py", 0o600, "closed to other users"),
        ("lib", 0o1777, "changed by other users"),
        ("lib", 0o700, "closed to other users"),
        ("", 0o777, "changed by other users"),
        ("", 0o1777, ""),
        ("", 0o711, ""),
    ],
)
def test_a_copy_must_be_open_to_all_and_changed_by_none(world, tmp_path, monkeypatch, part, mode, said):
    root = tmp_path / "opt"
    world.put(root / "lib/safeshell/api.py")
    monkeypatch.setattr(entries, "PACKAGE", root / "lib/safeshell")
    monkeypatch.setattr(managed, "_parts", lambda: [root / part])
    (root / part).chmod(mode)
    fault = managed.unfitness(os.geteuid())
    assert said in fault and bool(fault) == bool(said)


def test_a_copy_in_a_closed_folder_is_not_installed(world, etc, tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "PACKAGE", world.put(world.home / "safeshell/api.py").parent)
    world.home.chmod(0o700)
    assert (world.cli("install", "--scope", "managed").exit_code, etc.exists()) == (3, False)


@pytest.mark.parametrize("text", ["", "a = 1\n", "[features] # ours\r\nx = 1\r\n[b]\r\n", "[features]\nhooks = true\n"])
def test_a_lock_leaves_the_rest_of_its_file_alone(etc, text):
    locked = managed.with_lock(etc, text, "features.hooks")
    assert (tomllib.loads(locked)["features"]["hooks"], managed.without_lock(locked)) == (True, text)


@pytest.mark.parametrize("text", ["[features]\nhooks = false\n", "features = {x = 1}\n", "["])
def test_a_lock_overrules_no_administrator(etc, text):
    with pytest.raises(SettingsError):
        managed.with_lock(etc, text, "features.hooks")


@pytest.mark.long
def test_a_file_that_the_client_would_ignore_is_reported(world, etc, monkeypatch):
    monkeypatch.setattr(CLIENTS["copilot"].managed, "needs_root", True)
    put_entries(world, "copilot")
    (etc / "copilot/policy.d/safeshell.json").chmod(0o664)
    report = world.cli("doctor")
    assert (report.exit_code, "unless root owns it" in report.output) == (1, True)


def test_gemini_and_opencode_get_what_they_need_beside_the_hook(world, etc):
    world.put(etc / "opencode/opencode.json", {"plugin": ["theirs"]})
    put_entries(world, "gemini")
    put_entries(world, "opencode")
    assert json.loads((etc / "gemini/settings.json").read_text())["hooksConfig"] == {"enabled": True}
    listed = json.loads((etc / "opencode/opencode.json").read_text())["plugin"]
    assert listed == ["theirs", (etc / "opencode/safeshell.js").as_uri()]
