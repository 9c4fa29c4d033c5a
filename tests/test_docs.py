"""The manual's links lead somewhere, and its examples and its recording show what the product says today."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
import venv

import pytest
from click.testing import CliRunner

from safeshell.cli import main
from tests.oracle import machine
from tests.oracle.sandbox import ROOT, inside

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE = re.compile(r"```.*?```", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)")
CHECK = re.compile(r"^\$ safeshell (check .*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)
IDS_AND_TIMES = re.compile(r"\b[0-9a-f]{6,8}\b|\d+")


def prose(page):
    return CODE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in LINK.findall(prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    linked = {ROOT / path for path, _ in LINK.findall(prose(PAGES[0]))}
    assert set(PAGES[1:]) <= linked


def outputs_of(commands):
    machine.reset()
    os.environ.update(machine.ENVIRON)
    os.chdir(machine.PROJECT)
    return [CliRunner().invoke(main, shlex.split(command)).output for command in commands]


@pytest.mark.long
def test_the_examples_of_check_are_what_it_prints():
    examples = [example for page in PAGES for example in CHECK.findall(page.read_text(encoding="utf-8"))]
    commands = [command for command, _ in examples]
    assert commands
    assert list(zip(commands, inside(outputs_of, commands), strict=True)) == examples


def rows_of(recording):
    rows = re.findall(r">([^<]*)</text>", recording.read_text(encoding="utf-8"))
    return [IDS_AND_TIMES.sub("#", row) for row in rows]


def output_of(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def scripts(tmp_path):
    """The scripts of a new environment, with our wheel installed. It borrows the dependencies, to need no network."""
    pytest.importorskip("hatchling")
    output_of(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    environment = tmp_path / "venv"
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", environment, "install", "--no-deps", "--no-index", "--no-compile"]
    output_of(*pip, *tmp_path.glob("*.whl"))
    (libraries,) = environment.glob("lib/*/site-packages")
    (libraries / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return environment / "bin"


@pytest.mark.long
def test_a_newcomers_story_holds_from_a_wheel_and_is_what_the_recording_shows(scripts, tmp_path):
    recording = tmp_path / "demo.svg"
    story = output_of(scripts / "python", "-m", "benchmarks.demo", "--svg", recording, cwd=ROOT)
    steps = [
        "agent> rm -rf node_modules\nagent> rm -rf notes\n",
        "[files.unsaved]",
        "Allowed, as grant",
        "was lost: notes/ideas.md",
        "was lost: data/orders.csv",
        "you$ ls data\norders.csv\n",
    ]
    assert re.search(".*".join(map(re.escape, steps)), story, re.DOTALL), story
    assert rows_of(recording) == rows_of(ROOT / "docs/demo.svg"), "Run: make demo SVG=docs/demo.svg"
