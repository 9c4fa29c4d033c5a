"""The commands of docs/unattended.md, run as written, and the Makefile's first step."""

import re
import shlex
import shutil

import pytest


def block(world, language):
    return re.search(rf"```{language}\n(.*?)```", (world.root / "docs/unattended.md").read_text(), re.DOTALL)[1]


def statuses(world, text):
    return [world.cli(*shlex.split(words)).exit_code for words in re.findall(r"(?:^|run: )safeshell (.*)", text, re.M)]


def test_the_workflow_passes_until_the_policy_or_a_script_goes_wrong(world):
    workflow = block(world, "yaml")
    policy = world.put(world.project / ".safeshell.toml", block(world, "toml"))
    world.put(world.project / "safeshell-cases.jsonl", block(world, "json"))
    script = world.put(world.project / "build.sh", "rm -rf dist\n")
    assert statuses(world, workflow) == [0, 0]
    world.put(policy, "")
    world.put(script, "rm -rf ~\n")
    assert statuses(world, workflow) == [1, 1]


@pytest.mark.long
def test_an_unattended_run_is_set_up(world):
    assert statuses(world, block(world, "sh")) == [0, 0]


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_an_old_python_is_named_and_leaves_nothing(world, tmp_path):
    old = world.put(world.bin / "python3", '#!/bin/sh\ntest "$1" = -m && mkdir "$3"')
    done = world.run(["make", "-C", world.root, "demo", f"PYTHON={old}", f"VENV={tmp_path}/venv"], "")
    assert (done.returncode, "Python 3.11" in done.stderr, (tmp_path / "venv").exists()) == (2, True, False)
