"""`log` and `replay`."""

import json

import pytest

from safeshell import Finding, Result
from safeshell.agents import audit
from safeshell.config import Config
from safeshell.host import Host


@pytest.fixture
def log(project):
    audit.record(Host(project / "src"), Config(), "aaa", "Bash", "ls \x1b[2J", Result([]))
    earlier, current = audit.files(Host())
    with open(current) as file:
        old = {**json.loads(file.read()), "time": "2001-01-01T12:00:00Z", "command": "old", "cwd": "/"}
    with open(earlier, "w") as file:
        file.write(json.dumps(old | {"rules": [3]}) + "\n")
        file.write(f'{json.dumps(old)}\n{{"v": 2}}\n[]\n{{"v": 1, "ti')
    for tool, command, rule, verdict in (
        ("Read", ".env", "secret.print", "ask"),
        ("Bash", "rm", "files.critical", "deny"),
    ):
        audit.record(Host(), Config(), "bbb", tool, command, Result([Finding(rule, verdict, "", "", (0, 0))]))


@pytest.mark.parametrize(
    ("options", "commands"),
    [
        ("", "old ls .env rm"),
        ("-n 1", "rm"),
        ("--since 1h", "ls .env rm"),
        ("--since 2000-12-30", "old ls .env rm"),
        ("--verdict stop", ".env rm"),
        ("--verdict deny", "rm"),
        ("--rule secret", ".env"),
        ("--session a", "old ls"),
        ("--tool read", ".env"),
        ("--cwd src", "ls"),
        ("--grep ENV --verdict deny", ""),
    ],
)
def test_filters(run, log, options, commands):
    shown = run("log", "--json", *options.split()).stdout.splitlines()
    assert [json.loads(line)["command"].split()[0] for line in shown] == commands.split()


def test_the_log_as_text_and_in_sum(run, log):
    shown = [line[21:] for line in run("log").stdout.splitlines()]
    assert shown[1:3] == ["allow  ls \\x1b[2J", "ask    Read .env  [secret.print]"]
    assert "2  allow   50.0%" in run("log", "--summary").stdout
    assert json.loads(run("log", "--summary", "--json").stdout)["rules"] == {"secret.print": 1, "files.critical": 1}


def test_replay(run, project):
    def use(id, tool, when="2999", **arguments):
        content = [{"type": "text", "text": "…"}, {"type": "tool_use", "id": id, "name": tool, "input": arguments}]
        return {"type": "assistant", "cwd": str(project), "timestamp": when, "message": {"content": content}}

    events = [
        {"type": "summary"},
        {"type": "user", "cwd": str(project), "message": {"content": "Tidy up"}},
        use("1", "Bash", "2001", command="rm -rf /"),
        use("2", "Bash", command="API_KEY=hunter2 rm -r notes"),
        use("3", "Read", file_path=str(project / "src/main.py")),
        use("4", "WebFetch", url="https://example.com"),
        use("5", "Monitor", ws="ws://localhost"),
    ]
    folder = project.parent / ".claude/projects/app"
    folder.mkdir(parents=True)
    for name in ("first.jsonl", "resumed.jsonl"):
        (folder / name).write_text("".join(json.dumps(event) + "\n" for event in events) + '{"tool_use"')

    shown = run("replay").stdout
    assert "API_KEY=[redacted] rm -r notes" in shown
    assert "\n3 calls\n" in shown
    stops = run("replay", "--json", "--since", "1d", folder / "first.jsonl").stdout.splitlines()
    assert [json.loads(line)["rules"] for line in stops] == [["files.unsaved"]]
    assert not (project.parent / ".local").exists()

    (project / ".safeshell.toml").write_text('disposable_paths = ["notes"]\nnonsense')
    broken = run("replay")
    assert (broken.exit_code, broken.stdout, broken.stderr.count(".safeshell.toml: Expected")) == (0, shown, 1)
    assert run("replay", "--config", project / ".safeshell.toml").exit_code == 3


def test_replay_credits_what_a_turn_made_and_counts_its_doubts(run, project):
    def event(kind, content):
        return {"type": kind, "cwd": str(project), "message": {"content": content}}

    def call(id, tool, result="", **arguments):
        return [
            event("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": arguments}]),
            event("user", [{"type": "tool_result", "tool_use_id": id, "content": result}]),
        ]

    def replay(*earlier):
        events = [*earlier, *call("2", "Bash", command="rm -r notes"), *call("3", "Bash", command="rm -r gone")]
        events += call("4", "Bash", command="rm -rf node_modules")
        transcript = project.parent / "one.jsonl"
        transcript.write_text("".join(json.dumps(one) + "\n" for one in events))
        return run("replay", transcript).stderr.splitlines()[-1]

    def write(result):
        return call("1", "Write", result, file_path=str(project / "notes/ideas.md"), content="x" * 40)

    created = write("File created successfully at: notes/ideas.md")
    assert replay(*created).startswith("So 0 stops might have passed, and 1 other call ")
    assert replay(*created, event("user", "<task-notification>")).startswith("So 0 stops")
    assert replay(*created, event("user", "Thanks")).startswith("So 1 stop ")
    assert replay(*write("The file has been updated")).startswith("So 1 stop ")
    folder = call("1", "Bash", command="mkdir notes")
    assert replay(*folder).startswith("So 0 stops")
    assert replay(*folder, *call("5", "Bash", command="mv src/main.py notes/")).startswith("So 1 stop ")
    assert replay(*call("1", "Bash", command="mkdir -p notes")).startswith("So 1 stop ")


def test_the_log_shows_what_was_waived(run):
    audit.record(Host(), Config(), "a", "Bash", "rm", Result([]), [Finding("files.unsaved", "ask", "", "", (0, 0))])
    assert "rm  [files.unsaved waived: saved first]" in run("log", "--rule", "files").stdout


def test_replay_names_an_unreadable_transcript_and_goes_on(run, project):
    content = [{"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "rm -r notes"}}]
    (project / "b.jsonl").write_text(json.dumps({"cwd": str(project), "message": {"content": content}}))
    (project / "a.jsonl").symlink_to("gone")
    result = run("replay", ".")
    assert (result.exit_code, "files.unsaved" in result.stdout) == (0, True)
    assert "Left out a.jsonl: No such file or directory.\nFrom 1 transcript," in result.stderr
    (project / "b.jsonl").unlink()
    assert run("replay", ".").exit_code == 3
