import errno
import json
from pathlib import Path

import pytest

WIPE = "rm -rf ~"


def found(run, *paths):
    result = run("scan", "--format", "sarif", *paths)
    hits = []
    for hit in json.loads(result.stdout)["runs"][0]["results"]:
        place = hit["locations"][0]["physicalLocation"]
        hits.append(f"{place['artifactLocation']['uri']}:{place['region']['startLine']} {hit['ruleId']}")
    assert result.exit_code == bool(hits)
    return hits


@pytest.mark.parametrize(
    ("script", "hits"),
    [
        ("#!/bin/sh\nrm -rf dist\n", []),
        ('rm -rf "$1" "$(some-tool)"\n"$@"\neval "$SETUP"\n', []),
        ("echo text | some-decoder | sh", ["1 shell.unread"]),
        ("cat <<EOF\nrm -rf ~\nEOF\n", []),
        ('cd "$(dirname "$0")" && rm -rf build\n', []),
        ("\ufeff#!/bin/sh\r\n\r\nrm -rf ~\r\n", ["3 files.critical"]),
        ('true\nrm -rf "$BUILD"/*\n', ["2 files.critical"]),
        (f"[ $# -eq 7 ] || exit\n{WIPE}\n", ["2 files.critical"]),
        (': "${URL:?}"\ntarget=~\nrm -rf "$target"\n', ["3 files.critical"]),
        ('[ -n "$GO" ] || exit\ntarget=~\nrm -rf "$target"\n', ["3 files.critical"]),
        ("f() { rm -rf ~; }\ng() { rm -rf ~; }\n", ["1 files.critical", "2 files.critical"]),
        ("never_called() {\n  rm -rf ~\n}\n", ["2 files.critical"]),
        ("ls\nif then\n", ["2 shell.unread"]),
    ],
)
def test_scripts(run, project, script, hits):
    (project / "a.sh").write_bytes(script.encode())
    assert found(run, "a.sh") == [f"a.sh:{hit}" for hit in hits]


def test_unknowns_are_counted_and_can_be_listed(run, project):
    (project / "a.sh").write_text('rm -rf "$1"')
    assert "--unknowns" in run("scan", "a.sh").stderr
    assert run("scan", "--unknowns", "a.sh").stdout.startswith("a.sh:1: ask  files.unknown\n")


def test_a_folder(run, project):
    hooks = [{"type": "command", "command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/start"]}]
    files = {
        "package.json": {"description": WIPE, "scripts": {"clean": "rm -rf dist", "postinstall": WIPE}},
        ".claude/settings.json": {"statusLine": {"command": WIPE}},
        ".mcp.json": "{\n,",
        "a plugin/hooks/hooks.json": {"hooks": {"Stop": [{"hooks": hooks}]}},
        "a plugin/start": "#!/usr/bin/env bash\nrm -rf ~",
        "node_modules/a.sh": WIPE,
        "notes/ideas.md": WIPE,
    }
    for name, content in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
    assert found(run, project) == [
        ".mcp.json:2 shell.unread",
        "package.json:5 files.critical",
        ".claude/settings.json:3 files.critical",
        "a%20plugin/start:2 files.critical",
        "a%20plugin/hooks/hooks.json:8 files.critical",
    ]


def test_a_file_that_cannot_be_opened_is_a_finding(run, project, monkeypatch):
    (project / "notes/closed").write_text("#!/bin/sh\n")
    (project / "notes/open.sh").write_text(WIPE)
    really_open = Path.open

    def open_file(path, *args, **options):
        if path.name == "closed":
            raise PermissionError(errno.EACCES, "Permission denied")
        return really_open(path, *args, **options)

    monkeypatch.setattr(Path, "open", open_file)
    assert found(run, "notes") == ["notes/closed:1 shell.unread", "notes/open.sh:1 files.critical"]
