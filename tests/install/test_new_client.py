"""A client that is nothing but one more record in a copy of the package."""

import json
import sys

import pytest

RECORD = """
    Client(
        "acme-code",
        "Acme Code",
        folder=Folder(".acme", "ACME_HOME"),
        files={"user": "hooks.json", "project": ".acme/hooks.json"},
        hook=Entry("beforeTool", {"seconds": TIMEOUT}, command_field="run", matcher="{tools}"),
        protocol=Protocol(
            reply={"actions": [{"do": DECISION, "why": REASON}]},
            decisions={"deny": "block", "ask": "confirm"},
            tools={"terminal": "Bash", "save": "Write"},
            fields={"tool": "tool_name", "input": "tool_input"},
            arguments={"line": "command", "target": "file_path", "text": "content"},
            asks=True,
        ),
        switches=Switches(settings={"extensions.hooks": False}, variables=("ACME_PLAIN",)),
        other_user_files=("options.toml",),
        notes=("memory/",),
    ),
"""


@pytest.fixture
def acme(world, copy, monkeypatch):
    """Runs the copy's command line, with the client's folder moved."""
    source = copy / "safeshell/known/clients.py"
    source.write_text(source.read_text().replace("RECORDS = (", "RECORDS = (" + RECORD))
    monkeypatch.setenv("ACME_HOME", str(world.home / "acme"))
    program = f"import sys; sys.path[:0] = {[str(copy), *sys.path]!r}; from safeshell.cli import main; main()"
    return lambda *arguments, **environ: world.run([sys.executable, "-c", program, *arguments], "", **environ)


def test_one_record_is_enough(world, acme):
    hooks, options = world.home / "acme/hooks.json", world.home / "acme/options.toml"
    world.put(world.home / "acme/memory/facts.md", "old")
    world.put(world.home / "acme/history.md", "old")

    def action(tool, **arguments):
        event = {"cwd": str(world.project), "tool": tool, "input": arguments}
        done = world.run(world.registered(hooks, "beforeTool")["run"], event)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["actions"][0]["do"] if done.stdout else "pass"

    assert acme("install", "--agent", "acme-code").returncode == 0
    assert "Already installed" in acme("install", "--agent", "acme-code").stdout
    healthy = acme("doctor")
    assert (healthy.returncode, "Acme Code" in healthy.stdout) == (0, True)

    assert action("terminal", line="ls") == "pass"
    assert action("terminal", line="rm -r notes") == "confirm"
    assert action("terminal", line="rm ~/acme/hooks.json") == "block"
    assert action("save", target=str(hooks), text="{}") == "block"
    assert action("save", target=str(options), text="[extensions]\nhooks = false") == "block"
    assert action("save", target=str(options), text="[extensions]\nhooks = true") == "pass"
    assert action("terminal", line="echo new > ~/acme/memory/facts.md") == "pass"
    assert action("terminal", line="echo new > ~/acme/history.md") == "confirm"

    world.put(options, "extensions.hooks = false")
    report = acme("doctor", ACME_PLAIN="1").stdout
    assert "extensions.hooks turns the hook off" in report and "ACME_PLAIN is set" in report
    assert "Removed" in acme("uninstall", "--agent", "acme-code").stdout
    assert "safeshell" not in hooks.read_text()
