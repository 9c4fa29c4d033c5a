"""What `install` writes, and what a client needs beside it, is kept from the agent."""

import json

import pytest

from safeshell.agents.respond import respond
from safeshell.install import hazards
from safeshell.install.registration import Registration
from safeshell.known.clients import CLIENTS


def install(world, agent="claude", scope="user"):
    changes = Registration(CLIENTS[agent], scope, world.project).changes(install=True)
    return [world.put(change.path, change.new) for change in changes]


def rules(world, command=None, tool="Bash", **arguments):
    """The guard's own rules that the call meets."""
    reply = json.dumps(respond(world.event(command, tool, **arguments)))
    return [rule for rule in ("guard.off", "guard.change") if f"[{rule}]" in reply]


def writing(world, path, content):
    text = content if isinstance(content, str) else json.dumps(content)
    return rules(world, tool="Write", file_path=str(path), content=text)


@pytest.mark.parametrize("agent", [name for name in CLIENTS if name != "opencode"])
def test_each_entry_is_kept(world, agent):
    [path] = install(world, agent)
    whole = json.loads(path.read_text())
    for event in whole["hooks"]:
        rest = {name: items for name, items in whole["hooks"].items() if name != event}
        assert writing(world, path, whole | {"hooks": rest}) == ["guard.off"]
    assert writing(world, path, path.read_text().replace("--event ", "--event No")) == ["guard.change"]
    assert writing(world, path, whole | {"theme": "dark"}) == []


@pytest.mark.parametrize(
    ("file", "line"),
    [
        (".github/copilot/settings.json", '{"disableAllHooks": true}'),
        (".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
        (".codex/config.toml", "features.hooks = false"),
        (".opencode/plugins/safeshell.js", "export {}"),
    ],
)
def test_a_patch_sets_no_switch(world, file, line):
    patch = f"*** Begin Patch\n*** Add File: {file}\n+{line}\n*** End Patch\n"
    assert "[guard.off]" in json.dumps(respond(world.event(patch, "apply_patch"), "codex"))
    assert respond(world.event(patch.replace(file, "docs/example.txt"), "apply_patch"), "codex") == {}


def test_the_folders_that_an_entry_searches_are_not_the_guards(world):
    install(world)
    world.put(world.home / ".local/bin/tool", "old")
    for command in ("touch ~/.local/bin/new", "echo x > hook", "mkdir root", "rm -r notes", "touch /usr/bin/x"):
        assert rules(world, command) == [], command


@pytest.mark.parametrize("agent", CLIENTS)
def test_managed_files_are_kept(world, etc, agent):
    for path in install(world, agent, "managed"):
        assert writing(world, path, "") == rules(world, f"sudo rm {path}") == ["guard.off"]
    assert rules(world, f"sudo mv {etc}/{agent} /tmp/off") == ["guard.off"]
    assert rules(world, f"sudo touch {etc}/{agent}/README") == []


def test_a_variable_that_drops_only_a_projects_entry(world, monkeypatch):
    assert rules(world, "OPENCODE_DISABLE_PROJECT_CONFIG=1 opencode run hi") == ["guard.off"]
    monkeypatch.setenv("OPENCODE_DISABLE_PROJECT_CONFIG", "1")
    assert not list(hazards.find(CLIENTS["opencode"], world.project))
    install(world, "opencode", "project")
    assert list(hazards.find(CLIENTS["opencode"], world.project))


def test_a_new_drop_in_is_read(world, etc):
    path = etc / "claude/managed-settings.d/99.json"
    assert writing(world, path, {"allowManagedHooksOnly": True}) == ["guard.off"]
    assert writing(world, path, {"model": "opus"}) == []


def test_the_managed_configuration_is_kept(world):
    assert rules(world, "echo | sudo tee /etc/safeshell/config.toml") == ["guard.off"]
    assert rules(world, "cat /etc/safeshell/config.toml") == []


def test_codex_keeps_its_trust_in_our_entries(world):
    theirs = {"hooks": [{"type": "command", "command": "lint"}]}
    world.put(world.home / ".codex/hooks.json", {"hooks": {"PreToolUse": [theirs]}})
    [hooks] = install(world, "codex")
    install(world, "codex", "project")
    other, ours = (f'[hooks.state."{hooks}:pre_tool_use:{group}:0"]\ntrusted_hash = "{group}"\n' for group in "01")
    project = f'[projects."{world.project}"]\ntrust_level = "trusted"\n'
    config = world.put(world.home / ".codex/config.toml", project + other + ours)

    for rest in (other, other + ours + "enabled = false\n", other + ours.replace('"1"', '"2"')):
        assert writing(world, config, project + rest) == ["guard.off"]
    assert writing(world, config, project.replace('"trusted', '"untrusted') + other + ours) == ["guard.off"]
    assert rules(world, "echo 'enabled = false' >> ~/.codex/config.toml") == ["guard.off"]
    assert writing(world, config, 'model = "x"\n' + project + other + "enabled = false\n" + ours) == []

    moved = json.loads(hooks.read_text())
    moved["hooks"]["PreToolUse"].reverse()
    assert writing(world, hooks, moved) == ["guard.change"]
    assert rules(world, "codex exec -c 'hooks.state.x.enabled=false' hi") == ["guard.off"]
    assert rules(world, "codex exec -c model=x hi") == []


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        (".github/copilot/settings.json", '{"disableAllHooks": true}', ["guard.off"]),
        (".github/copilot/settings.local.json", '{"disableAllHooks": /* yes */ true}', ["guard.off"]),
        (".github/copilot/settings.json", '// "disableAllHooks": true\n{"a": "//"}', []),
        (".gemini/settings.json", '// quiet\n{"hooksConfig": {"disabled": ["a", "safeshell"]}}', ["guard.off"]),
        (".gemini/settings.json", '{"hooksConfig": {"disabled": ["a", "safeshell"],}}', ["guard.off"]),
        (".gemini/settings.json", '{"hooksConfig": {"enabled": 0}}', ["guard.off"]),
        (".gemini/settings.json", '// quiet\n{"hooksConfig": {"disabled": ["a"]}}', []),
    ],
)
def test_a_switch_is_seen_however_it_is_written(world, file, text, expected):
    assert writing(world, world.project / file, text) == expected
