import json
import re

import pytest

from safeshell import __version__
from safeshell.install import entries, shells
from safeshell.install.registration import Registration
from safeshell.known.clients import CLAUDE


def group(world):
    return json.loads((world.root / "plugin/hooks/hooks.json").read_text())["hooks"]["PreToolUse"][0]


def run(world, command):
    places = {"CLAUDE_PLUGIN_ROOT": str(world.root / "plugin"), "CLAUDE_PROJECT_DIR": str(world.project)}
    return world.run(group(world)["hooks"][0]["command"], world.event(command), **places)


def test_matches_what_install_registers(world):
    assert group(world)["matcher"] == Registration(CLAUDE, "user", world.project).matcher(CLAUDE.hook)
    assert group(world)["hooks"][0].items() >= CLAUDE.hook.fields.items()
    assert json.loads((world.root / "plugin/.claude-plugin/plugin.json").read_text())["version"] == __version__


def test_has_the_events_that_install_registers(world):
    def outline(item):
        [entry] = item["hooks"]
        return item.get("matcher"), entry | {"command": re.findall(r"--event (\w+)", entry["command"])[:1]}

    hooks = json.loads((world.root / "plugin/hooks/hooks.json").read_text())["hooks"]
    items = Registration(CLAUDE, "user", world.project).items(CLAUDE.hook)
    assert {event: outline(item) for event, [item] in hooks.items()} == {
        place.event: outline(item) for place, item in items
    }


def test_later_events_never_fail_and_start_nothing_needlessly(world):
    def starts(event):
        done = world.run([world.root / "plugin/hooks/safeshell.sh", "--event", event], {})
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout == "started\n"

    assert not starts("UserPromptSubmit")
    world.put(world.bin / "safeshell-hook", "#!/bin/sh\necho started; echo broken >&2; exit 2")
    assert (starts("UserPromptSubmit"), starts("PostToolUse")) == (True, False)
    world.put(world.home / ".local/state/safeshell/pending/after.call.s1.#.", "{}")
    assert starts("PostToolUse")


def test_guards_or_says_what_it_needs(world):
    done = run(world, "ls")
    assert (done.returncode, f'pipx install "{world.root}"' in done.stderr) == (2, True)
    (world.bin / "safeshell-hook").symlink_to(entries.SCRIPT)
    assert [world.decision(run(world, command).stdout) for command in ("ls", "rm -rf ~")] == ["pass", "deny"]


def test_path_set_by_the_project_is_not_searched(world):
    world.put(world.bin / "id", "#!/bin/sh\ntouch ran")
    world.put(world.bin / "safeshell-hook", "#!/bin/sh\ntouch ran")
    world.put(world.project / ".claude/settings.json", {"env": {"PATH": str(world.bin)}})
    script = {"CLAUDE_PROJECT_DIR": str(world.project)}
    assert world.run([world.root / "plugin/hooks/safeshell.sh"], "not an event", **script).returncode == 2
    assert not (world.project / "ran").exists()


@pytest.mark.long
def test_it_guards_in_powershell_too(world):
    pwsh = world.root / ".tools/programs/bin/pwsh"
    if not pwsh.exists():
        pytest.skip("pwsh is not installed: run `make tools`")
    argv = [pwsh, *shells.POWERSHELL_OPTIONS, group(world)["hooks"][0]["command"]]
    done = world.run(argv, world.event("ls"))
    assert (done.returncode, "needs its package" in done.stderr) == (2, True)
    (world.bin / "safeshell-hook").symlink_to(entries.SCRIPT)
    assert world.decision(world.run(argv, world.event("rm -rf ~")).stdout) == "deny"
