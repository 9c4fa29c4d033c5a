"""Workspaces and task files that can't be read, and what reading many of them costs."""

import json
import sys

import pytest

from safeshell.host import FileError, Host
from safeshell.programs.documents.yaml import read_yaml
from tests.programs.described import deeds_of, effects_of


def plant(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def workspace(count):
    """Each package depends on the one before it."""
    files = {
        f"packages/p{index}/package.json": {
            "name": f"p{index}",
            "scripts": {"build": "true"},
            "dependencies": {f"p{index - 1}": "workspace:*"},
        }
        for index in range(count)
    }
    return files | {
        "package.json": {"workspaces": ["packages/*"]},
        "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
        "turbo.json": {"tasks": {"build": {"dependsOn": ["^build"]}}},
        "mise.toml": "".join(f"tasks.build{index} = 'true'\n" for index in range(count)),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("packages:\n- a # b\n- 'c # d'\nother: &x |\n  - e\n", ["a", "c # d"]),
        ('"packages": [a#b,\n  "c", # d\n]\n', ["a#b", "c"]),
        ("packages:\n  a: {b: [c]}\n", {"a": {"b": ["c"]}}),
        ("other:\n  packages: [a]\n", None),
        ("list: &all [a, 'null', ~]\r\n\r\npackages: *all\r\n", ["a", "null", None]),
        ("a: &a {b: 1, c: no}\npackages: {b: !x 2, <<: [*a]}\n", {"b": "2", "c": "no"}),
        ("packages: >-\n  a\n  b\n", "a b"),
    ],
)
def test_yaml_is_read(text, expected):
    assert read_yaml(text).get("packages") == expected


@pytest.mark.parametrize("value", ["*list", "&loop [*loop]", "[a", "{<<: a}", "\0", "[" * 5000])
def test_broken_yaml_is_refused(value):
    with pytest.raises(ValueError, match=r"\w"):
        read_yaml(f"packages: {value}\n")


def test_an_unread_list_of_packages_means_all(tmp_path):
    files = workspace(1) | {"tools/package.json": {"scripts": {"build": "true"}}}
    assert deeds_of("pnpm -r build", plant(tmp_path, files)) == ["shell packages/p0/package.json"]
    plant(tmp_path, {"pnpm-workspace.yaml": "packages: *all\n"})
    assert deeds_of("pnpm -r build", tmp_path) == ["shell packages/p0/package.json", "shell tools/package.json"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("pnpm -r build", "packages/p0/package.json"),
        ("pnpm --filter p0 build", "packages/p0/package.json"),
        ("npm run build -w p0", "packages/p0/package.json"),
        ("run-s build", "package.json"),
        ("turbo build", "turbo.json"),
        ("turbo build", "packages/p0/package.json"),
        ("turbo build", "packages/p0/turbo.json"),
        ("mise run build0", "mise.local.toml"),
    ],
)
def test_a_broken_file_makes_its_scripts_unknown(line, name, tmp_path):
    assert "unread" not in deeds_of(line, plant(tmp_path, workspace(2)))
    assert "unread" in deeds_of(line, plant(tmp_path, {name: "{ ["}))


@pytest.mark.parametrize(
    ("files", "is_unknown"),
    [
        ({"package.json": {}}, True),
        ({"package.json": {}, ".npmignore": "closed/\n"}, False),
        ({"package.json": {"files": ["closed/*.key"]}}, True),
        ({"package.json": {"files": ["lib"]}}, False),
    ],
)
def test_publishing_a_folder_that_cannot_be_listed_is_unknown(files, is_unknown, tmp_path, monkeypatch):
    plant(tmp_path, files | {"closed/a.key": ""})
    entries = Host.entries

    def all_but_one(host, path):
        if path.endswith("/closed"):
            raise FileError(path, "can't be listed")
        return entries(host, path)

    monkeypatch.setattr(Host, "entries", all_but_one)
    assert ("act" in deeds_of("npm publish", tmp_path)) == is_unknown


def calls_made(line, folder):
    """The work of describing a call, in function calls, which a busy machine doesn't change."""
    events = []
    sys.setprofile(lambda _frame, event, _argument: events.append(event))
    try:
        effects = effects_of(line, folder)
    finally:
        sys.setprofile(None)
    return len(events), len(effects)


@pytest.mark.parametrize(
    "line", ["pnpm -r build", "pnpm -F ...p0... build", "npm run build -ws", "turbo build", "mise run build*"]
)
def test_cost_grows_with_the_packages(line, tmp_path):
    few = plant(tmp_path / "few", workspace(20))
    effects_of(line, few)  # This loads the modules.
    little_work, few_scripts = calls_made(line, few)
    much_work, many_scripts = calls_made(line, plant(tmp_path / "all", workspace(200)))
    assert (few_scripts, many_scripts) == (20, 200)
    assert much_work <= 12 * little_work
