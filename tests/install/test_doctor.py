import json

import pytest

from safeshell.install.hazards import codex_hash, find
from safeshell.known.clients import CLIENTS
from safeshell.known.switches import hooks_in

PROJECT, USER = "app/.claude/settings.json", ".claude/settings.json"


def failure(world):
    result = world.cli("doctor")
    assert result.exit_code == 1, result.output
    return result.output


def test_healthy_only_once_installed(world):
    assert "Not installed" in failure(world)
    world.cli("install")
    assert world.cli("doctor").exit_code == 0


def test_probes_stay_out_of_the_log(world):
    world.cli("install")
    world.cli("doctor")
    world.run(world.registered(world.settings)["command"], world.event("ls"))
    assert json.loads(world.cli("log", "--json").stdout)["command"] == "ls"


@pytest.mark.parametrize(
    ("file", "added", "named"),
    [
        (PROJECT, {"disableAllHooks": True}, "disableAllHooks"),
        ("../managed.json", {"allowManagedHooksOnly": True}, "allowManagedHooksOnly"),
        (USER, {"model": 5}, "model"),
        (PROJECT, {"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}, "CLAUDE_CODE_SHELL_PREFIX"),
        (PROJECT, {"env": {"CLAUDE_CODE_SIMPLE": "1"}}, "CLAUDE_CODE_SIMPLE"),
        (PROJECT, {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}, "malformed"),
        (PROJECT, {"hooks": {"PreToolUse": ["x"]}}, "malformed"),
        (PROJECT, {"hooks": 5}, "should be an object"),
    ],
)
def test_settings_that_silence_the_hook(world, file, added, named):
    world.cli("install")
    path = world.home / file
    world.put(path, (json.loads(path.read_text()) if path.exists() else {}) | added)
    assert named in failure(world)


@pytest.mark.parametrize("change", [{"async": True}, {"if": "Bash(rm *)"}, {"onFailure": "continue"}])
def test_weakened_entry(world, change):
    world.cli("install")
    data = json.loads(world.settings.read_text())
    data["hooks"]["PreToolUse"][0]["hooks"][0] |= change
    world.put(world.settings, data)
    assert f"in {next(iter(change))}," in failure(world)


def test_look_alike_is_never_run(world):
    impostor = world.put(world.bin / "safeshell-hook", "#!/bin/sh\ntouch ran")
    entry = {"type": "command", "command": str(impostor)}
    world.put(world.home / PROJECT, {"hooks": {"PreToolUse": [{"hooks": [entry]}]}})
    assert "not tried" in failure(world)
    world.cli("install", "--scope", "project")
    (world.home / ".local/bin/safeshell-hook").unlink()
    assert "not this copy" in failure(world)
    assert not (world.project / "ran").exists()


def test_hook_that_lets_harm_through(world, copy):
    world.cli("install")
    world.put(copy / "safeshell/agents/launch.py", "")
    assert "let through a harmful event" in failure(world)


def test_invalid_json(world):
    world.put(world.settings, "{,}")
    assert "line 1" in failure(world)


def test_old_client(world):
    world.cli("install")
    world.put(world.bin / "claude", "#!/bin/sh\necho 2.1.294")
    assert "claude update" in failure(world)


def test_broken_configuration(world):
    world.cli("install")
    world.configure("profil = 1")
    assert "profil" in failure(world)


def test_plugin_turned_off_by_the_project(world):
    world.put(world.settings, {"enabledPlugins": {"safeshell@safeshell": True}})
    assert "finds no safeshell-hook" in failure(world)
    world.put(world.home / PROJECT, {"enabledPlugins": {"safeshell@safeshell": False}})
    assert "turn the plugin off" in failure(world)


def test_resident_server_replaced_by_the_project(world):
    world.cli("install", "--resident")
    assert world.cli("doctor").exit_code == 0
    world.put(world.project / ".mcp.json", {"mcpServers": {"safeshell": {"command": "true"}}})
    assert "another server" in failure(world)


def test_codex_must_trust_each_entry(world):
    world.cli("install", "--agent", "codex")
    assert "until you trust it" in failure(world)
    hooks, config = world.home / ".codex/hooks.json", world.home / ".codex/config.toml"
    rows = {
        hook.event: f'[hooks.state."{hooks}:{hook.place}"]\ntrusted_hash = "{codex_hash(hook)}"\n'
        for hook in hooks_in(json.loads(hooks.read_text()))
    }
    trust = "".join(rows.values())
    world.put(config, trust)
    assert world.cli("doctor").exit_code == 0
    for event, row in rows.items():
        for spoilt in ("", row.replace("sha256:", "sha256:0"), row.replace(":0:0", ":1:0"), row + "enabled = false\n"):
            world.put(config, trust.replace(row, spoilt))
            assert [hazard.cause for hazard in find(CLIENTS["codex"], world.project)] == [
                f"{hooks}: the entries for {event} are untrusted or turned off"
            ]
    world.put(config, trust + "[features]\nhooks = false")
    assert "features.hooks" in failure(world)


@pytest.mark.long
def test_it_says_what_is_covered_and_what_is_turned_off(world, monkeypatch):
    world.cli("install")
    world.configure('undo_max_mb = 1\n[rules]\n"git.discard" = "allow"')
    world.put(world.project / "notes/film.txt", "frame" * 1_000_000)
    report = world.cli("doctor")
    assert report.exit_code == 0
    for said in ("(files: 2;", "Not covered: notes/film.txt", 'git.discard is set to "allow"'):
        assert said in report.output
    kept = world.cli("uninstall").output
    assert "undo --purge" in kept and ".config/safeshell" in kept


def test_it_says_where_there_is_no_net(world, monkeypatch):
    monkeypatch.chdir(world.home)
    assert "no project here" in failure(world)
    world.configure("undo = false")
    assert "covers nothing" in failure(world)


def test_gemini_hooks_disabled(world):
    world.cli("install", "--agent", "gemini")
    world.put(world.project / ".gemini/settings.json", {"hooksConfig": {"disabled": ["safeshell"]}})
    assert "hooksConfig" in failure(world)
