"""What the corpus doesn't show of runners and emptying tools: odd files, and settings that must not be mistaken."""

import pytest

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.programs.runners.task_templates import renderings
from safeshell.world.effects import Code, Delete
from tests.programs.described import effects_of

TASK_FILES = [
    ("task clean", "Taskfile.yml", "tasks:\n\n  clean: |\n    rm x\n"),
    ("poe clean", "pyproject.toml", "[tool.poe.tasks]\n\nclean = 'rm x'\n"),
    ("pipenv run clean", "Pipfile", "[scripts]\nclean = 'rm x'\n"),
    ("deno task clean", "deno.json", '{"tasks":\n{"clean": "rm x"}}\n'),
    ("tox -e clean", "tox.ini", "[testenv:clean]\ncommands =\n\n  rm \\\n  x\n"),
    ("docker compose up", "compose.yaml", "services:\n  a:\n    command: rm x\n"),
]


def scripts_of(line, folder):
    return [effect.text.replace("'", "").strip() for effect in effects_of(line, folder) if isinstance(effect, Code)]


@pytest.mark.parametrize(("line", "name", "text"), TASK_FILES)
def test_a_file_saved_on_windows_is_read(line, name, text, tmp_path):
    (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert scripts_of(line, tmp_path) == ["rm x"]


@pytest.mark.parametrize(
    ("line", "name", "text"), [*TASK_FILES, ("inv clean", "tasks.py", ""), ("nox", "noxfile.py", "")]
)
def test_a_broken_file_is_unknown(line, name, text, tmp_path):
    (tmp_path / name).write_text("{ [\n" + text)
    with pytest.raises(UnanswerableError, match=name):
        effects_of(line, tmp_path)


def test_tasks_that_start_each_other_run_once(tmp_path):
    (tmp_path / "Taskfile.yml").write_text("tasks: {a: {deps: [b], cmd: one}, b: {deps: [a], cmd: two}}")
    assert scripts_of("task a", tmp_path) == ["two", "one"]


def test_a_taskfile_that_includes_itself_meets_a_limit(tmp_path):
    (tmp_path / "Taskfile.yml").write_text("includes: {me: {taskfile: ., flatten: true}}")
    with pytest.raises(LimitError):
        effects_of("task a", tmp_path)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ('{{default "b" .NONE}} {{.A | default "b"}}', ["b a"]),
        ("{{if .NONE}}x{{else}}y{{end}} {{- .A}}", ["ya"]),
        ('{{if eq OS "linux"}}x{{else}}y{{end}}', ["x", "y"]),
        ('{{if eq .A "a"}}x{{if .NONE}}y{{end}}{{end}}', ["x"]),
    ],
)
def test_templates(template, expected):
    assert renderings(template, lambda name: "a" if name == "A" else "") == expected


@pytest.mark.parametrize(
    ("config", "emptied"),
    [
        ("{ build: { outDir: fileURLToPath(new URL('./notes', import.meta.url)) } }", ["notes"]),
        ("{ build: { outDir: process.env.CI ? 'dist' : 'notes' } }", ["notes"]),
        ("{ 'build': { outDir: `${__dirname}/notes` } }", ["notes"]),
        ("{ plugins: [dts({ outDir: 'notes' })], build: { outDir: 'dist' } }", []),
        ("{ build: { /* outDir: 'notes' */ } }", []),
        ("{ build: { outDir: choose('notes') } }", []),
    ],
)
def test_a_script_s_settings(config, emptied, tmp_path):
    for folder in ("notes", "dist"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.md").write_text("a")
    (tmp_path / "vite.config.ts").write_text(f"export default defineConfig({config})")
    deleted = [effect.path for effect in effects_of("vite build", tmp_path) if isinstance(effect, Delete)]
    assert deleted == [f"{tmp_path}/{name}" for name in emptied]
