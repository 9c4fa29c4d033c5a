"""Generates mise's files, and command lines for them."""

import json
import shlex

FILES = """mise.toml mise.toml .mise.toml mise.local.toml .config/mise.toml .config/mise/config.toml mise/config.toml
    .mise/config.toml .config/mise/conf.d/a.toml mise.ci.toml .mise.ci.local.toml sub/mise.toml ../mise.toml
    ../../.config/mise/config.toml""".split()
FOLDERS = ("mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks")
NAMES = ("lint:js", "lint:css", "build", "check")  # A task depends only on those before it.
WORDS = (
    "plain",
    "$OUT",
    '"$OTHER"',
    "{{env.OUT}}",
    "{{ vars.kind }}",
    "{{config_root}}/x",
    "{{cwd}}",
    "$MISE_PROJECT_ROOT",
    "$MISE_TASK_NAME",
    "{{ env.NONE | default(value='d') }}",
    "{{ get_env(name='NONE', default='g') }}",
    "{{ vars.kind ~ '/x' | upper }}",
    "{{arg(name='file', default='f')}} {{option(name='out', default='o')}}",
    "{# note #}x",
)
USAGE = 'arg "[file]" default="f"\nflag "-o --out <out>" default="o"\nflag "--all"'


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(inner)}" for key, inner in value.items()) + "}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def _reference(rng, names):
    name = rng.choice(names)
    return rng.choice([name, name, f"{name} dep", f"OUT=given {name}", {"task": name, "args": ["dep"]}])


def _task(rng, index, tag):
    script = f"rec {tag}-{index} {rng.choice(WORDS)}"
    if rng.random() < 0.25:
        return rng.choice([script, [f"rec first-{index}; cd /", script]])
    earlier = NAMES[:index]
    task = {"run": rng.choice([script, script, f"rec first\n{script}\n", f'#!/bin/bash\n{script} "$@"'])}
    if rng.random() < 0.2:
        task = {"usage": USAGE, "run": f"rec {tag}-{index} $usage_file {{{{usage.out}}}} ${{usage_all:-no}}"}
    features = {
        "dir": rng.choice(["/tmp", "{{cwd}}", "{{config_root}}/..", "."]),
        "env": {"OUT": "own"},
        "vars": {"kind": "mine"},
        "alias": rng.choice([f"a{index}", [f"a{index}"]]),
        "description": "a task",
    }
    if earlier:
        features[rng.choice(["depends", "depends", "depends_post", "wait_for"])] = [_reference(rng, earlier)]
        features["run"] = [{"task": rng.choice(earlier)}, script]
    return task | {key: value for key, value in features.items() if rng.random() < 0.3}


def _file(rng, tag, indexes):
    env = {"OUT": f"out-{tag}", "OTHER": rng.choice(["a b", "{{env.OUT}}/x", 3, {"value": "v"}])}
    if rng.random() < 0.2:
        env["_"] = {"file": "settings.txt"}
    lines = [f"env = {_toml(env)}", f"vars.kind = 'kind-{tag}'"]
    lines += rng.choice([[], [], [], ['task_config.dir = "{{cwd}}"'], ['task_config.includes = ["more.toml", "jobs"]']])
    lines.append("[tasks]")
    lines += [f'"{NAMES[index]}" = {_toml(_task(rng, index, tag))}' for index in indexes]
    return "\n".join(lines) + "\n"


def mise(rng):
    main, other = rng.choice(FILES), rng.choice(FILES)
    files = {other: _file(rng, "other", rng.sample(range(len(NAMES)), 2))}
    files[main] = _file(rng, "main", range(len(NAMES)))
    files["settings.txt"] = "# settings\nOTHER=filed\n"
    files["more.toml"] = 'extra = "rec extra $OUT"\n'
    files["jobs/extra-job"] = '#!/bin/sh\n#USAGE arg "[file]" default="f"\nrec job "$usage_file"\n'
    header = rng.choice(["", '#MISE depends=["build"]', '# [MISE] dir="{{cwd}}"', '#MISE env={OUT="head"}'])
    files[f"{rng.choice(FOLDERS)}/db/{rng.choice(['reset', 'reset.sh'])}"] = f'#!/bin/sh\n{header}\nrec "$OUT" "$@"\n'

    def request():
        name = rng.choice([*NAMES, *NAMES, "db:reset", "db:reset", "lint:*", "extra*", "a3"])
        return [name, *rng.choice([[], [], ["x"], ["x", "--out", "y"], ["--", "x"]])]

    verb = rng.choice([["run"], ["run"], ["r"], [], ["tasks", "run"], ["run", "--skip-deps"], ["run", "-c", "-j", "1"]])
    words = [*verb, *request(), *rng.choice([[], [], [":::", *request()]])]
    others = [["exec", "--", "sh", "-c", "rec $OUT"], ["x", "-c", 'rec "$OTHER"'], ["run", "-n", "build"]]
    options = rng.choice([[], [], ["-E", "ci"], ["-C", "."], ["-q"]])
    command = shlex.join(["mise", *options, *(rng.choice(others) if rng.random() < 0.1 else words)])
    return {"command": command, "cwd": rng.choice([".", ".", "sub"]), "files": files}
