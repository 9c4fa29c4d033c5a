"""The installed hook and the command line. A command is only text in an event: a test makes its changes itself."""

import importlib
import json
import pkgutil
import shutil
import stat

import safeshell
from safeshell.system import from_native


def test_verdicts(guarded):
    user = guarded
    user.put("src/Main.py", "print(2)\n")
    (user.home / "Documents").mkdir()
    (user.home / "Documents/cv.txt").write_text("mine")
    user.put("../../AppData/Local/Temp/job/out.txt", "scratch")
    notes = user.project / "NOTES"
    wanted = {
        "ls": "pass",
        "git status && rm -rf dist": "pass",
        "rm -rf notes": "ask",
        f'rm -rf "{notes}"': "ask",
        f'rm -rf "{from_native(str(notes))}"': "ask",
        "git reset --hard": "ask",
        "rm -rf ~/documents": "ask",
        "rm -rf ~": "deny",
        'rm -rf "$HOME"': "deny",
        "rm -rf /tmp/job": "pass",
        "rm -rf /c/Windows": "deny",
    }
    assert {command: user.judged(command)[0] for command in wanted} == wanted


def test_powershell_and_cmd(guarded):
    wanted = {
        r"Get-ChildItem -Recurse | Select-Object Name": "pass",
        r"Remove-Item -Recurse -Force .\DIST, $env:Temp\job": "pass",
        r"Remove-Item -Recurse $env:UserProfile\work\app\notes": "ask",
        r"cmd /c rd /s /q notes": "ask",
        r"Remove-Item -Recurse -Force C:\ ": "deny",
        r"Remove-Item ~\.claude\settings.json": "deny",
    }
    assert {command: guarded.judged(command, "PowerShell")[0] for command in wanted} == wanted


def test_every_module_can_be_imported():
    names = [module.name for module in pkgutil.walk_packages(safeshell.__path__, "safeshell.")]
    loaded = [importlib.import_module(name) for name in names if not name.endswith(("__main__", ".posix"))]
    assert safeshell.system.windows_os in loaded


def test_file_tools_and_the_guards_own_files(guarded):
    user = guarded
    assert user.judged(tool="Write", file_path=str(user.project / "new.txt"), content="")[0] == "pass"
    for path in (user.settings, user.home / ".CONFIG/safeshell/config.toml"):
        decision, reason = user.judged(tool="Write", file_path=str(path), content="{}")
        assert decision != "pass" and "[guard." in reason, path
    reply = user.send(user.event(tool="Read", file_path=str(user.project / ".env")))
    with open(reply["hookSpecificOutput"]["updatedInput"]["file_path"], encoding="utf-8") as copy:
        text = copy.read()
    assert "API_KEY" in text and "hunter2" not in text


def test_check_and_the_log(guarded):
    user = guarded
    other = user.home.parent / "Données/ü.txt"
    other.parent.mkdir()
    other.write_text("mine")
    assert str(other) in user.cli("check", f"rm '{other.as_posix()}'", status=1)
    assert "notes" in user.cli("check", "--cwd", str(user.project).lower(), "rm -r n*", status=1)
    user.judged("rm -rf notes")
    [entry] = map(json.loads, user.cli("log", "--json", "--cwd", ".").splitlines())
    assert (entry["cwd"], entry["verdict"]) == (str(user.project), "ask")


def test_configuration_trust_and_consent(guarded):
    user = guarded
    user.put(".safeshell.toml", '[rules]\r\n"files.unsaved" = "deny"\r\n')
    assert str(user.project / ".safeshell.toml") in user.cli("config")
    assert user.judged("rm -rf notes")[0] == "deny"
    user.put(".safeshell.toml", f'protected_paths = ["{user.project.as_posix().upper()}/DIST"]')
    assert user.judged("rm -rf dist")[0] != "pass"
    (user.project / ".safeshell.toml").unlink()
    assert user.judged("rm -rf notes")[0] == "ask"
    user.cli("allow", "--yes")
    assert user.judged("rm -rf notes")[0] == "pass"


def test_a_programs_loss_is_told_and_undone(guarded):
    user = guarded
    ideas = user.project / "notes/ideas.md"
    content = ideas.read_bytes()
    event = user.event("./tidy.exe")
    assert "permissionDecision" not in json.dumps(user.send(event))
    shutil.rmtree(ideas.parent)
    assert "ideas.md" in user.send(event, "PostToolUse")["systemMessage"]
    user.cli("undo", "--yes")
    assert ideas.read_bytes() == content


def test_undo_replaces_a_read_only_file_and_can_put_it_elsewhere(guarded):
    user = guarded
    ideas = user.project / "notes/ideas.md"
    content = ideas.read_bytes()
    event = user.event("./tidy.exe")
    user.send(event)
    ideas.write_bytes(b"")
    ideas.chmod(stat.S_IREAD)
    user.send(event, "PostToolUse")
    user.cli("undo", "--yes", "--to", user.home / "Out", r"NOTES\ideas.md")
    assert [path.read_bytes() for path in (user.home / "Out").rglob("ideas.md")] == [content]
    user.cli("undo", "--yes")
    assert ideas.read_bytes() == content


def test_undo_brings_back_edits_and_commits(guarded):
    user = guarded
    user.git("checkout", "-qb", "topic")
    user.put("src/new.py", "new\n")
    user.git("add", "src")
    user.git("commit", "-qm", "Topic")
    user.git("checkout", "-q", "main")
    main = user.put("src/Main.py", "edited\n")
    event = user.event("git branch -D topic; git reset --hard")
    assert user.send(event)["hookSpecificOutput"]["permissionDecision"] == "ask"
    user.git("branch", "-D", "topic")
    user.git("reset", "--hard")
    user.send(event, "PostToolUse")
    user.cli("undo", "--yes")
    assert (main.read_bytes(), user.git("log", "-1", "--format=%s", "topic")) == (b"edited\n", "Topic\n")


def test_a_linked_work_tree(guarded):
    user = guarded
    user.git("worktree", "add", "-q", "../Other")
    assert user.judged("git -C ../other reset --hard")[0] == "pass"
    user.put("../Other/src/Main.py", "edited\n")
    assert "Main.py" in user.judged("git -C ../other reset --hard")[1]
