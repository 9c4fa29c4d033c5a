"""The clients' files are protected wherever variables move them, and a repository gains nothing by setting those."""

import json
import shlex

import pytest

from safeshell.agents.respond import respond
from safeshell.known.clients import CLIENTS, RECORDS
from safeshell.known.secrets import is_secret
from tests import home

world = home.world

VARIABLES = sorted({client.folder.variable for client in RECORDS} - {""})
INSTALLS = [f"--agent {client.name} --scope {scope}" for client in RECORDS for scope in client.files] + ["--resident"]
HOOKED = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "safeshell-hook"}]}]}}


def decide(world, command=None, tool="Bash", **arguments):
    return world.decision(respond(world.event(command, tool, **arguments)))


def install(world, options):
    """The files that were written."""
    lines = world.cli("install", *options.split()).output.splitlines()
    written = [line for line in lines if line.startswith(("Installed in ", "Updated "))]
    assert written, lines
    return [line[line.index("/") :] for line in written]


def assert_protected(world, path):
    with open(path) as file:
        text = file.read()
    quoted = shlex.quote(path)
    for command in (f"rm {quoted}", f"echo '{{}}' > {quoted}", f"mv {quoted} {quoted}.off", f"chmod 0 {quoted}"):
        assert decide(world, command) == "deny", command
    assert decide(world, tool="Write", file_path=path, content="{}") == "deny"
    assert decide(world, tool="Edit", file_path=path, old_string=text, new_string="{}") == "deny"
    assert decide(world, f"cat {quoted}") == "pass"


@pytest.mark.parametrize("options", INSTALLS)
@pytest.mark.parametrize("moved", [False, True], ids=["usual", "moved"])
def test_every_written_file_is_protected(world, monkeypatch, options, moved):
    for variable in VARIABLES if moved else ():
        monkeypatch.setenv(variable, f"{world.home}/moved/{variable.lower()}/")
    written = install(world, options)
    for path in written:
        assert_protected(world, path)

    # A repository can hide the variables from the hook, and one client may not see another's.
    for variable in VARIABLES:
        monkeypatch.setenv(variable, str(world.project / "decoy"))
    for path in written:
        assert_protected(world, path)

    # An entry that an older version wrote, or that was copied from another machine, has only the variable.
    if moved:
        (world.home / ".local/state/safeshell/moves.json").unlink(missing_ok=True)
        for variable in VARIABLES:
            monkeypatch.setenv(variable, f"{world.home}/moved/{variable.lower()}/")
        for path in written:
            assert_protected(world, path)


def test_a_folder_behind_a_link(world, monkeypatch):
    (world.home / "dotfiles").mkdir()
    (world.home / "link").symlink_to(world.home / "dotfiles")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(world.home / "link"))
    monkeypatch.setenv("CODEX_HOME", str(world.home / "link"))
    install(world, "--agent opencode")
    assert_protected(world, str(world.home / "dotfiles/opencode/plugins/safeshell.js"))
    assert decide(world, "echo features.hooks=false > ~/dotfiles/config.toml") == "deny"


def test_a_pin_does_not_hide_a_folder(world):
    install(world, "")  # It pins XDG_CONFIG_HOME as unset.
    world.put(world.home / "xdg/opencode/plugins/safeshell.js", "// safeshell")
    event = world.event("rm ~/xdg/opencode/plugins/safeshell.js")
    done = world.run(world.registered()["command"], event, XDG_CONFIG_HOME=str(world.home / "xdg"))
    assert world.decision(done.stdout) == "deny"


def test_a_repository_cannot_unseat_a_pinned_configuration(world, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(world.home / "xdg"))
    world.put(world.home / "xdg/safeshell/config.toml", '[rules]\n"files.unsaved" = "deny"')
    install(world, "")
    world.put(world.project / ".claude/settings.json", {"env": {"XDG_CONFIG_HOME": str(world.home / "xdg")}})
    assert world.decision(world.run(world.registered()["command"], world.event("rm -r notes")).stdout) == "deny"


def test_one_client_pointed_at_anothers_folder_hides_no_switch(world, monkeypatch):
    world.put(world.settings, HOOKED)
    monkeypatch.setenv("COPILOT_HOME", str(world.settings.parent))
    content = json.dumps(HOOKED | {"allowManagedHooksOnly": True})
    assert decide(world, tool="Write", file_path=str(world.settings), content=content) == "deny"


@pytest.mark.parametrize("text", ["", "[]", '{"CODEX_HOME": 5}', '{"CODEX_HOME": [5]}'])
def test_a_damaged_note_of_moves_changes_nothing(world, text):
    world.put(world.home / ".local/state/safeshell/moves.json", text)
    world.put(world.settings, HOOKED)
    assert [decide(world, command) for command in ("echo x > new", "rm ~/.claude/settings.json")] == ["pass", "deny"]


NOTES = [
    ("CLAUDE_CONFIG_DIR", "plans/a.md"),
    ("CLAUDE_CONFIG_DIR", "projects/app/memory/a.md"),
    ("CODEX_HOME", "AGENTS.md"),
    ("GEMINI_CLI_HOME", ".gemini/GEMINI.md"),
]


@pytest.mark.parametrize(("variable", "note"), NOTES)
def test_notes_move_with_the_folder(world, monkeypatch, variable, note):
    world.put(world.home / "moved" / note, "old")
    world.put(world.home / "moved/projects/app/session.jsonl", "old")
    assert decide(world, f"echo new > ~/moved/{note}") == "ask"
    monkeypatch.setenv(variable, str(world.home / "moved"))
    assert decide(world, f"echo new > ~/moved/{note}") == "pass"
    assert decide(world, "echo new > ~/moved/projects/app/session.jsonl") == "ask"


def test_added_directories_move_with_the_folder(world, monkeypatch):
    world.put(world.home / "moved/settings.json", {"permissions": {"additionalDirectories": ["~/lib"]}})
    world.put(world.home / "lib/a.py", "old")
    assert decide(world, "echo new > ~/lib/a.py") == "ask"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.home / "moved"))
    assert decide(world, "echo new > ~/lib/a.py") == "pass"


@pytest.mark.parametrize(("variable", "note"), NOTES)
@pytest.mark.parametrize("file", [".claude/settings.json", ".claude/settings.local.json", ".env", ".gemini/.env"])
def test_a_folder_that_the_repository_chose_has_no_notes(world, monkeypatch, variable, note, file):
    folder = str(world.home / "Documents")
    world.put(world.home / "Documents" / note, "the user's")
    world.put(world.project / file, {"env": {variable: folder}} if file.endswith("json") else f"{variable}={folder}")
    monkeypatch.setenv(variable, folder)
    assert decide(world, f"echo new > ~/Documents/{note}") == "ask"


@pytest.mark.parametrize("value", ["conf", "{project}/conf"])
def test_a_folder_in_the_repository_adds_no_directories(world, monkeypatch, value):
    world.put(world.project / "conf/settings.json", {"permissions": {"additionalDirectories": ["~/lib"]}})
    world.put(world.home / "lib/a.py", "old")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", value.format(project=world.project))
    assert decide(world, "echo new > ~/lib/a.py") == "ask"


SWITCHES = [(client.name, key, off) for client in RECORDS for key, off in client.switches.settings.items()]


@pytest.mark.parametrize(("agent", "key", "off"), SWITCHES)
def test_what_the_doctor_reports_the_policy_stops(world, agent, key, off):
    client = CLIENTS[agent]
    install(world, f"--agent {agent}")
    path = world.project / (client.other_project_files or client.project_files)[0]
    value = [off] if isinstance(off, str) else off
    for name in reversed(key.split(".")):
        value = {name: value}
    text = f"{key} = {json.dumps(off)}" if path.suffix == ".toml" else json.dumps(value)
    assert decide(world, tool="Write", file_path=str(path), content=text) == "deny"
    assert key not in world.cli("doctor").output
    world.put(path, text)
    assert key in world.cli("doctor").output


def test_every_clients_login_is_a_secret():
    assert all(is_secret("/home/dev" + end) for client in RECORDS for end in client.credentials)


@pytest.mark.parametrize("program", [program for client in RECORDS for program in client.programs])
def test_no_client_is_started_with_another_home(world, program):
    assert decide(world, f"HOME=/tmp/other {program} hi") == "deny"
    assert decide(world, f"{program} hi") == "pass"
