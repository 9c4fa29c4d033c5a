"""`check`, `explain`, `test`, and the Python API."""

import json

import pytest

import safeshell


def lines(*objects):
    return "".join(json.dumps(one) + "\n" for one in objects)


@pytest.mark.parametrize(
    ("command", "verdict", "code"), [("ls", "allow", 0), ("rm -r notes", "ask", 1), ("rm -rf /", "deny", 2)]
)
def test_every_interface_gives_the_verdict(run, command, verdict, code):
    text, as_json = run("check", command), run("check", "--json", "-", input=command)
    assert (text.exit_code, as_json.exit_code, run("explain", command).exit_code) == (code, code, code)
    assert text.stdout.split()[0] == verdict
    assert json.loads(as_json.stdout) == safeshell.check(command).as_dict()


def test_the_finding_is_underlined_in_its_line(run):
    shown = run("check", "echo one\ncd src && git checkout .\necho three").stdout.splitlines()
    assert shown[:3] == ["ask  git.discard", "  cd src && git checkout .", "            ^^^^^^^^^^^^^^"]
    assert "src/main.py" in shown[3]


def test_wide_and_escaped_characters_keep_the_underline_in_place(run):
    shown = run("check", "echo '日本\x1b[2J'; rm -r notes", color=False).stdout.splitlines()
    assert shown[1:3] == ["  echo '日本\\x1b[2J'; rm -r notes", " " * 22 + "^" * 11]


def test_colour(run):
    assert "\x1b[" in run("check", "rm -r notes", color=True).stdout
    assert "\x1b[" not in run("check", "rm -r notes", color=True, env={"NO_COLOR": "1"}).stdout


def test_options_outrank_the_configuration(run, project):
    (project / ".safeshell.toml").write_text('profile = "strict"')
    assert run("check", "rm -rf dist").exit_code == 1
    assert run("check", "--profile", "default", "--parser", "bashlex", "rm -rf dist").exit_code == 0
    assert safeshell.check("rm -rf dist", profile="default").verdict == "allow"
    assert not (project.parent / ".local").exists()


def test_a_broken_configuration(run, project):
    (project / ".safeshell.toml").write_text("profil = 1")
    result = run("check", "ls")
    assert (result.exit_code, result.stdout) == (3, "")
    assert ".safeshell.toml: profil" in result.stderr
    with pytest.raises(ValueError, match="profil"):
        safeshell.check("ls", cwd=project / "src")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("shipit release -f", "deny"),
        ("""s=ship; with-env bash -c "sudo ${s}it --region eu release -vf" """, "deny"),
        ("shipit release", "allow"),
        ("echo shipit release -f", "allow"),
    ],
)
def test_a_custom_rule_from_file_to_verdict(project, command, verdict):
    rule = 'program = "shipit"\nsubcommand = "release"\nflags = ["-f"]\nverdict = "deny"'
    (project / ".safeshell.toml").write_text(f'wrappers = ["with-env"]\n[[custom]]\n{rule}')
    assert safeshell.check(command).verdict == verdict


def test_batch(run):
    text = "\ufeff" + lines({"command": "rm -r ../notes", "cwd": "src"}, {"command": "ls"}).replace("\n", "\r\n\r\n")
    result = run("check", "--batch", "-", input=text)
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == ["ask", "allow"]
    assert result.exit_code == 0


@pytest.mark.parametrize("line", ["ls", "[]", '{"command": 1}', '{"command": "ls", "cwd": 1}'])
def test_batch_names_a_bad_line(run, line):
    result = run("check", "--batch", "-", input=f"\n{line}\n")
    assert (result.exit_code, ":2: " in result.stderr) == (3, True)


def test_explain_shows_the_working(run, project):
    shown = run("explain", 'd=notes; sudo rm --rec "$d"').stdout
    for part in ("Assignment", "rm --rec notes", "options: -r", f"Delete path='{project}/notes'", '["./notes"]'):
        assert part in shown


@pytest.mark.parametrize(
    ("case", "code"),
    [
        ({"command": "ls", "expect": "pass"}, 0),
        ({"command": "ls", "expect": "Allow", "rules": []}, 0),
        ({"command": "ls", "expect": "stop"}, 1),
        ({"command": "rm -rf /", "expect": "stop"}, 0),
        ({"command": "rm -rf /", "expect": "ask"}, 1),
        ({"command": "rm -r notes", "expect": "deny"}, 1),
        ({"command": "rm -r notes", "expect": "ask", "rules": ["files.unsaved"]}, 0),
        ({"command": "rm -r notes", "expect": "ask", "rules": ["git.discard"]}, 1),
        ({"command": "rm -r notes", "expect": "pass", "cwd": "src"}, 0),
        ({"command": "ls", "expect": "fine"}, 3),
        ({"command": "ls", "expect": "pass", "rules": "files.unsaved"}, 3),
        ({"command": "ls", "expect": "pass", "setup": "true"}, 3),
    ],
)
def test_cases(run, case, code):
    assert run("test", "-", input=lines(case)).exit_code == code


def test_a_setup_is_reported_and_not_run(run, project):
    cases = lines({"command": "ls", "expect": "pass"}, {"command": "ls", "expect": "pass", "setup": "touch ran"})
    shown = run("test", "-", input=cases).stdout
    assert ":2: skipped" in shown
    assert shown.endswith("1 passed, 0 failed, 1 skipped\n")
    assert not (project / "ran").exists()
    assert run("test", "-", input=cases).exit_code == 1
    assert run("test", "--allow-skipped", "-", input=cases).exit_code == 0
