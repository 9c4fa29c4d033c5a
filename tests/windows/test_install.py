"""`install`, `doctor` and `uninstall`, and the entries in each shell."""

import json
import os
import shutil

import pytest

from safeshell.install import shells

SHELLS = {
    "pwsh": [shutil.which("pwsh"), *shells.POWERSHELL_OPTIONS],
    "powershell": ["WINEPREFIX" not in os.environ and shutil.which("powershell"), *shells.POWERSHELL_OPTIONS],
    "bash": [shutil.which(r"C:\Program Files\Git\bin\bash.exe"), "-c"],
}


def test_install_doctor_and_uninstall(user):
    user.settings.parent.mkdir()
    user.settings.write_bytes(original := b'\xef\xbb\xbf{\r\n  "model": "opus"\r\n}\r\n')
    assert str(user.settings) in user.cli("install")
    assert "Already installed" in user.cli("install")
    report = user.cli("doctor")
    assert "stops a harmful event" in report and "reads this project" in report
    user.cli("uninstall")
    assert user.settings.read_bytes() == original
    assert "Not installed" in user.cli("doctor", status=1)


def test_doctor_runs_no_edited_entry(guarded):
    guarded.settings.write_bytes(guarded.settings.read_bytes().replace(b'"-S"', b'"-s"'))
    assert "was edited" in guarded.cli("doctor", status=1)


def test_without_the_copy_a_call_is_refused_and_a_prompt_is_not(guarded):
    def status(event):
        entry = guarded.entry(event)
        words = [word.replace("launch.py", "gone.py") for word in entry["args"]]
        return guarded.run(entry["command"], *words, given="{}").returncode

    assert (status("PreToolUse"), status("UserPromptSubmit")) == (2, 1)


def test_a_project_cannot_move_the_profile(guarded):
    config = guarded.home / ".config/safeshell/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('[rules]\n"files.unsaved" = "deny"')
    guarded.environ["USERPROFILE"] = str(guarded.project)
    assert guarded.judged("rm -r notes")[0] == "deny"


@pytest.mark.parametrize("shell", SHELLS)
def test_a_committed_entry(user, shell):
    if not SHELLS[shell][0]:
        pytest.skip(f"there is no {shell}")
    user.cli("install", "--scope", "project")
    hook = user.home / ".local/bin/safeshell-hook.exe"
    path = os.pathsep.join(folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/{hook.name}"))

    def run(name, event):
        command = user.entry(name, user.project / ".claude/settings.json")["command"]
        return user.run(*SHELLS[shell], command, given=json.dumps(event), PATH=path, HOME=str(user.home))

    assert (
        json.loads(run("PreToolUse", user.event("rm -rf ~")).stdout)["hookSpecificOutput"]["permissionDecision"]
        == "deny"
    )
    assert (run("PreToolUse", user.event("ls")).returncode, run("PreToolUse", []).returncode) == (0, 2)
    hook.unlink()
    missing = run("PreToolUse", user.event("ls"))
    assert (missing.returncode, "This project needs safeshell" in missing.stderr) == (2, True)
    assert run("UserPromptSubmit", {}).returncode == 0


@pytest.mark.parametrize("agent", ["codex", "gemini", "copilot"])
def test_other_clients_entries_work_in_powershell(user, agent):
    user.cli("install", "--agent", agent)
    needs_trust = agent == "codex"
    assert "stops a harmful event" in user.cli("doctor", "--agent", agent, status=int(needs_trust))
    assert "Removed from" in user.cli("uninstall", "--agent", agent)


@pytest.mark.parametrize("options", ["--resident", "--scope managed", "--agent cursor", "--agent opencode"])
def test_what_does_not_work_is_refused(user, options):
    assert "Windows" in user.cli("install", *options.split(), status=3)
    assert sorted(path.name for path in user.home.iterdir()) == ["AppData", "Work"]
