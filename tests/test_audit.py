import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from safeshell import Finding, Result
from safeshell.agents import audit
from safeshell.config import Config
from safeshell.host import Host
from safeshell.known.redact import MASK, redact

SECRET = "hunter2Hunter2hunter2"
HIDDEN = [
    "API_KEY=@@ make",
    "export GITHUB_TOKEN='@@ @@'; make",
    'DB_PASSWORD_2="@@ @@" make',
    "PGPASSWORD=@@ psql",
    "AWS_SECRET_ACCESS_KEY=@@ aws s3 ls",
    "tool --password @@ --verbose",
    "tool --api-key=@@",
    "tool -token @@",
    "aws configure set aws_secret_access_key @@",
    "npm config set //registry.example.com/:_authToken @@",
    "curl -H 'Authorization: Bearer @@' example.com",
    'curl -H "authorization: Basic @@" example.com',
    "curl -H 'X-Api-Key: @@' example.com",
    "curl -H 'Cookie: a=@@; b=@@' example.com",
    "curl -su me:@@ example.com",
    """curl -d '{"user": "me", "password": "@@"}' example.com""",
    r"""curl -d "{\"client_secret\":\"@@\"}" example.com""",
    "curl 'https://example.com/?access_token=@@&page=2'",
    "curl https://hooks.slack.com/services/T0/B0/@@",
    "psql postgres://me:@@@db/app",
    "redis-cli -u redis://:a@b@@@cache",
    "git clone https://@@@example.com/app.git",
    "mysql -u root -p@@ app",
    "sshpass -p '@@' ssh host",
    "docker login -u me -p @@",
    "redis-cli -h cache -a @@",
    "echo @@ | docker login --password-stdin",
    "echo '@@' | sudo -S true",
    "gh secret set NAME --body @@",
    """psql -c "ALTER USER me PASSWORD '@@'" """,
    "cat > a.yml <<EOF\npassword: @@\nEOF",
    "python -c \"token = '@@'\"",
    "echo ghp_@@ sk-ant-api03-@@ xoxb-@@ eyJ@@.@@.@@",
    "echo '-----BEGIN RSA PRIVATE KEY-----\n@@\n@@\n-----END RSA PRIVATE KEY-----' > id",
]
KEPT = [
    "git commit --author=me -m 'Refresh the token when it expires'",
    'curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b',
    'TOKEN=$(gh auth token) API_KEY="${KEY}" make',
    "docker login --password-stdin registry < file",
    'grep -n "token=" src/auth.py',
    "mkdir -p out && ssh -p 22 host && mysql -P 3306 -p app",
    "git checkout 4b825dc642cb6eb9a060e54bf8d69288fbee4904 task-list-of-the-long-name",
    "git clone ssh://git@example.com/app.git",
    "pytest tests/test_auth.py::test_token --tokenizer=fast",
]


@pytest.mark.parametrize("template", HIDDEN)
def test_secrets_are_masked(template):
    masked = redact(template.replace("@@", SECRET))
    assert "unter2" not in masked
    assert masked.startswith(template[:4])
    assert redact(masked) == masked


@pytest.mark.parametrize("command", KEPT)
def test_the_rest_is_kept(command):
    assert redact(command) == command


def test_what_follows_a_secret_is_kept():
    assert redact("TOKEN=abc;rm -rf x") == f"TOKEN={MASK};rm -rf x"


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path, {"HOME": str(tmp_path)})


def record(host, command="ls", tool="Bash", findings=(), **settings):
    config = Config()
    vars(config).update(settings)
    audit.record(host, config, "one", tool, command, Result(findings))


def entries(host):
    paths = [path for path in map(Path, audit.files(host)) if path.is_file()]
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def test_a_line(host):
    record(host, "TOKEN=abc rm -rf notes\n\udcff", findings=[Finding("files.unsaved", "ask", "", "", (0, 1))] * 2)
    [entry] = entries(host)
    assert entry.pop("time").endswith("Z")
    assert entry == {
        "v": 1,
        "session": "one",
        "cwd": host.cwd,
        "tool": "Bash",
        "command": f"TOKEN={MASK} rm -rf notes\n\udcff",
        "verdict": "ask",
        "rules": ["files.unsaved"],
    }


def test_it_is_private(host):
    log = Path(audit.files(host)[1])
    log.parent.mkdir(0o755, parents=True)
    record(host)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (log.parent, log)] == [0o700, 0o600]


def test_the_switches(host):
    record(host, "off", audit=False)
    record(host, "not asked for", tool="mcp__db__query")
    record(host, "asked for", tool="mcp__db__query", audit_mcp=True)
    assert [entry["command"] for entry in entries(host)] == ["asked for"]


def test_a_long_command_is_cut_between_words(host):
    record(host, "x" * (audit.TEXT_SIZE - 25) + f" https://me:{SECRET}@example.com")
    assert entries(host)[0]["command"].endswith("x [44 more characters]")


def test_its_size_is_bounded(host, monkeypatch):
    monkeypatch.setattr(audit, "FILE_SIZE", 1_000)
    for number in range(100):
        record(host, str(number))
    kept = [int(entry["command"]) for entry in entries(host)]
    assert 2 < len(kept) < 20
    assert kept == list(range(100 - len(kept), 100))


def test_parallel_writers_lose_nothing_across_a_rotation(host, monkeypatch):
    monkeypatch.setattr(audit, "FILE_SIZE", 800_000)
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda number: record(host, f"{number} {'x' * 3_000}"), range(400)))
    assert sorted(int(entry["command"].split()[0]) for entry in entries(host)) == list(range(400))


def test_a_full_disk_leaves_no_half_line(host, monkeypatch):
    record(host, "before")
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda descriptor, line, write=os.write: write(descriptor, line[:10]))
        record(host, "lost")
    record(host, "after")
    assert [entry["command"] for entry in entries(host)] == ["before", "after"]


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: os.symlink("other", path)])
def test_something_else_in_the_logs_place_is_left_alone(host, make):
    log = Path(audit.files(host)[1])
    log.parent.mkdir(parents=True)
    make(log)
    record(host)
    assert (entries(host), os.listdir(log.parent)) == ([], [log.name])
