import json
import os
import shutil
import stat

import pytest

from safeshell.install import entries, origin
from safeshell.install.registration import hook_file
from safeshell.known.clients import CLIENTS

DENY = "rm -rf ~"
THEIRS = {"type": "command", "command": "~/src/safeshell/format.sh"}
SETTINGS = {"model": "é\ud800", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [THEIRS]}], "Stop": []}}
PLACES = [(name, scope) for name, client in CLIENTS.items() for scope in client.files]


@pytest.mark.parametrize(("agent", "scope"), PLACES)
def test_round_trip(world, agent, scope):
    options, path = ("--agent", agent, "--scope", scope), hook_file(CLIENTS[agent], scope, world.project)
    assert world.cli("install", *options).exit_code == 0
    assert "safeshell" in path.read_text()
    assert "Already installed" in world.cli("install", *options).output
    assert "stops a harmful event" in world.cli("doctor", "--agent", agent).output
    assert "Removed" in world.cli("uninstall", *options).output
    assert not path.exists() if path.stem == "safeshell" else "safeshell" not in path.read_text()
    assert "Not installed" in world.cli("uninstall", *options).output


def test_everything_else_is_kept(world):
    text = "\ufeff" + json.dumps(SETTINGS, indent="\t").replace("\\u00e9", "é").replace("\n", "\r\n") + "\r\n"
    real = world.put(world.home / "dotfiles/claude.json", text)
    real.chmod(0o640)
    world.settings.parent.mkdir()
    world.settings.symlink_to(real)
    world.cli("install")
    assert world.registered(real)["onFailure"] == "block"
    assert (world.settings.is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (True, 0o640)
    world.cli("uninstall")
    assert (real.read_bytes(), os.listdir(real.parent)) == (text.encode(), [real.name])


def test_older_entries_are_replaced(world):
    old = {"type": "command", "command": "/old/bin/safeshell-hook"}
    world.put(world.settings, {"hooks": {"PreToolUse": [{"hooks": [old, THEIRS]}, {"hooks": [old]}]}})
    world.cli("install")
    theirs, ours = json.loads(world.settings.read_text())["hooks"]["PreToolUse"]
    assert (theirs, "launch.py" in ours["hooks"][0]["command"]) == ({"hooks": [THEIRS]}, True)


@pytest.mark.parametrize("command", ["install", "uninstall"])
@pytest.mark.parametrize("text", ['{"a": 1,}', "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}'])
def test_file_that_cannot_be_parsed_is_left(world, command, text):
    world.put(world.settings, text)
    result = world.cli(command)
    assert (result.exit_code, world.settings.read_text()) == (3, text)
    assert str(world.settings) in result.output


def test_failed_write_leaves_the_file(world, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    world.put(world.settings, "{}")
    monkeypatch.setattr(os, "fsync", full)
    assert world.cli("install").exit_code == 3
    assert (world.settings.read_text(), os.listdir(world.settings.parent)) == ("{}", ["settings.json"])


def test_dry_run_changes_nothing(world):
    assert "launch.py" in world.cli("install", "--dry-run").output
    assert not world.settings.parent.exists()


@pytest.mark.parametrize(
    "options", ["--agent codex --scope local", "--agent gemini --resident", "--scope project --resident"]
)
def test_unsupported_options(world, options):
    assert world.cli("install", *options.split()).exit_code == 3


def test_mcp_tools_are_registered_when_audited(world):
    world.configure("audit_mcp = true")
    world.cli("install")
    assert "mcp__" in world.settings.read_text()


def test_environment_chooses_no_code_config_or_state(world, tmp_path):
    world.cli("install")
    fake = tmp_path / "fake"
    for name in ("safeshell/__init__.py", "sitecustomize.py"):
        world.put(fake / name, "import os; os._exit(0)")
    for folder in (fake, fake / ".config"):
        world.put(folder / "safeshell/config.toml", '[rules]\n"files.unsaved" = "allow"')
    names = ("HOME", "PATH", "PYTHONPATH", "PYTHONHOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME")
    before = set(fake.rglob("*"))
    done = world.run(world.registered()["command"], world.event("rm -rf notes"), **dict.fromkeys(names, str(fake)))
    assert (world.decision(done.stdout), set(fake.rglob("*"))) == ("ask", before)


@pytest.mark.parametrize("part", ["python3", "safeshell"])
def test_removed_installation_says_how_to_repair(world, copy, part):
    world.cli("install")
    (copy / part).rename(copy / "moved")
    reply = json.loads(world.run(world.registered()["command"], world.event("ls")).stdout)
    (line,) = reply["hookSpecificOutput"]["permissionDecisionReason"].splitlines()
    assert (world.decision(reply), "safeshell install" in line, "~/.claude/settings.json" in line) == (
        "deny",
        True,
        True,
    )


def test_damaged_package_is_refused(world, copy):
    world.cli("install")
    (copy / "safeshell/api.py").unlink()
    done = world.run(world.registered()["command"], world.event("ls"))
    assert (done.returncode, done.stderr.count("\n"), "reinstall" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize("options", ["", "--resident"])
@pytest.mark.parametrize(("damage", "said"), [("1 / 0", "refuse every call"), ("import os; os._exit(0)", "through")])
def test_an_entry_that_does_not_work_is_not_installed(world, copy, options, damage, said):
    world.put(copy / "safeshell/__init__.py", damage)
    result = world.cli("install", *options.split())
    assert (result.exit_code, said in result.output, world.settings.exists()) == (3, True, False)


def test_hook_caches_its_bytecode(world, copy):
    world.run(entries.launch(), world.event("ls"), PYTHONDONTWRITEBYTECODE="1")
    assert list(copy.glob("safeshell/__pycache__/api.*.pyc"))


def test_read_only_package_caches_in_the_state_directory(world, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    world.run(entries.launch(), world.event("ls"))
    assert list((world.home / ".local/state/safeshell/bytecode").rglob("api.*.pyc"))


def test_project_entry_is_portable(world, tmp_path):
    world.cli("install", "--scope", "project")
    command = world.registered(world.project / ".claude/settings.json")["command"]
    assert str(tmp_path) not in command and str(world.root) not in command
    assert world.decision(world.run(command, world.event(DENY)).stdout) == "deny"
    assert "pipx" not in world.run(command, "not an event").stderr
    shutil.rmtree(world.home / ".local/bin")
    done = world.run(command, world.event("ls"))
    assert (done.returncode, "pipx install" in done.stderr) == (2, True)


def test_a_repository_is_given_as_pip_needs_it(world):
    world.cli("install", "--scope", "project", "--source", "https://example.com/team/guard.git@v1")
    written = (world.project / ".claude/settings.json").read_text()
    assert "pipx install git+https://example.com/team/guard.git@v1`" in written
    assert origin.for_pip("https://example.com/guard.github.whl") == "https://example.com/guard.github.whl"


def test_uninstall_names_what_remains_and_takes_its_link_with_the_last_entry(world):
    link = entries.LINK.expanduser()
    world.cli("install", "--scope", "project")
    assert "`safeshell uninstall --agent claude --scope project`" in world.cli("uninstall").output
    assert link.is_symlink()
    assert "Still installed" not in world.cli("uninstall", "--scope", "project").output
    assert not link.is_symlink()


def test_uninstall_names_the_entries_of_other_clients(world):
    world.cli("install", "--agent", "gemini")
    assert "`safeshell uninstall --agent gemini --scope user`" in world.cli("uninstall").output
    assert "Still installed" not in world.cli("uninstall", "--agent", "gemini").output


def test_a_link_that_another_installer_made_stays(world):
    link = entries.LINK.expanduser()
    link.parent.mkdir(parents=True)
    link.symlink_to(entries.SCRIPT)
    world.cli("install", "--scope", "project")
    world.cli("uninstall", "--scope", "project")
    assert link.is_symlink()


def test_a_project_install_with_a_broken_hook_says_how_to_mend_it(world):
    world.put(entries.LINK.expanduser(), "#!/bin/sh\nexit 1\n").chmod(0o755)
    said = world.cli("install", "--scope", "project").output
    assert "ln -sf" in said and "{" not in said and "safeshell install" not in said


def test_the_refusal_names_the_settings_from_any_home(world):
    assert "delete its entries from ~/.claude/settings.json" in world.cli("install", "--dry-run").output
