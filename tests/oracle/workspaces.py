"""Generates workspaces, and command lines of npm, pnpm and turbo for them."""

import json
import shlex

# By folder. A package depends only on those before it, so there are no cycles.
PACKAGES = {
    "packages/a": "@x/a",
    "packages/b": "@x/b",
    "packages/old": "old",
    "apps/web": "web",
    "apps/group/api": "api",
}
SCRIPTS = ("build", "prebuild", "postbuild", "test", "lint", "lint:css")
PATTERNS = (
    ["packages/*", "apps/*"],
    ["packages/*", "apps/**"],
    ["./packages/*", "apps/web", "apps/*/*"],
    ["packages/**", "apps/**", "!packages/old"],
    ["packages/*", "apps/**", "!**/group/**"],
    ["{packages,apps}/*"],
    ["packages/*/", "apps/web/"],
)
NAMES = ("@x/a", "@x/b", "web", "@x/*", "*b", "*")
FOLDERS = ("./packages/a", "./packages/*", "./apps/**", "{packages/b}", "{./apps/*}", "@x/*{packages/a}")
RELATIVES = ("{}", "{}", "{}", "{}...", "...{}", "{}^...", "...^{}", "...{}...")
PLACES = (".", ".", ".", "packages/a", "packages/b/src", "packages")


def _sometimes(rng, chance, *words):
    return list(words) if rng.random() < chance else []


def _manifest(rng, name, **fields):
    scripts = {script: f"rec {script}" for script in SCRIPTS if rng.random() < 0.75}
    return json.dumps({"name": name, "version": "1.0.0", "scripts": scripts, **fields})


def _members(rng, version):
    files = {}
    for index, (folder, name) in enumerate(PACKAGES.items()):
        used = {other: version for other in ("@x/a", "@x/b")[:index] if rng.random() < 0.5}
        files[f"{folder}/package.json"] = _manifest(
            rng, name, **{rng.choice(["dependencies", "devDependencies"]): used}
        )
    return files


def _yaml(rng, patterns):
    """The list in one of the ways that people write it."""
    quoted = [rng.choice(["'{}'", '"{}"', "{}" if one[0].isalpha() else "'{}'"]).format(one) for one in patterns]
    indent = rng.choice(["", "  ", "    "])
    text = rng.choice(
        [
            "packages:\n" + "".join(f"{indent}- {one}{rng.choice(['', '  # a: b'])}\n" for one in quoted),
            "packages: # all\n" + "".join(f"{indent}# - docs\n\n{indent}- {one}\n" for one in quoted),
            f"packages: [{', '.join(quoted)}]\n",
            "packages:\n  [\n" + "".join(f"    {one}, # it's\n" for one in quoted) + "  ]\n",
        ]
    )
    text = rng.choice(["", "---\n", "# packages: none\n", "catalog:\n  left-pad: ^1.0.0\n"]) + text
    text += rng.choice(["", "publicHoistPattern:\n  - apps/group/api\n"])
    return rng.choice(["", "", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\n", "\r\n"]))


def _filters(rng, extra_names):
    words = []
    for _ in range(rng.choice([1, 1, 2])):
        selector = rng.choice(RELATIVES).format(rng.choice(NAMES + FOLDERS + extra_names))
        selector = rng.choice(["", "", "", "!"]) + selector
        words += rng.choice([["--filter", selector], ["-F", selector], [f"--filter={selector}"]])
    return words


def _case(rng, files, words):
    return {"command": shlex.join(words), "cwd": rng.choice(PLACES), "files": files}


def pnpm(rng):
    settings = _yaml(rng, rng.choice(PATTERNS)) + "".join(_sometimes(rng, 0.1, "includeWorkspaceRoot: true\n"))
    settings += "".join(_sometimes(rng, 0.15, "tasks:\n  test:\n    dependsOn: [lint, ^build]\n"))
    files = _members(rng, "workspace:*") | {"package.json": _manifest(rng, "root"), "pnpm-workspace.yaml": settings}
    filters = _filters(rng, ("a", "root", ".", "../b"))
    options = rng.choice([[], ["-r"], ["-w"], ["--parallel"], ["-C", ".."], ["-w", *filters], *[filters] * 6])
    options = options + _sometimes(rng, 0.15, "--include-workspace-root") + _sometimes(rng, 0.1, "--reporter", "silent")
    script = rng.choice(["build", "build", "test", "lint:css", "/^lint/"])
    args = rng.choice([[], [], ["x y"], ["--", "--fix"], ["--watch"]])
    words = rng.choice(
        [
            [*options, script],
            [*options, "run", script],
            ["run", *options, "--if-present", script],
            [*options, "exec", "rec"],
            ["exec", *options, "rec"],
        ]
    )
    return _case(rng, files, ["pnpm", *words, *args])


def npm(rng):
    patterns = rng.choice(PATTERNS)
    root = _manifest(rng, "root", workspaces=rng.choice([patterns, {"packages": patterns}]))
    member = rng.choice(["@x/a", "web", "packages/b", "./packages", "../b"])
    options = rng.choice([[], ["-ws"], ["--workspaces"], ["-w", member], [f"--workspace={member}", "-w", "@x/b"]])
    options += _sometimes(rng, 0.2, "--include-workspace-root") + _sometimes(rng, 0.1, "--ignore-scripts")
    verb = rng.choice([["run", "build"], ["run-script", "lint:css"], ["test"], ["t"]])
    words = rng.choice([[*verb, *options], [*options, *verb]])
    args = rng.choice([[], ["x"], ["--", "--fix", "a b"]])
    return _case(rng, _members(rng, "*") | {"package.json": root}, ["npm", *words, "--if-present", *args])


def turbo(rng):
    root = _manifest(rng, "root", packageManager="pnpm@9.15.9")
    files = _members(rng, "workspace:*") | {"package.json": root}
    files["pnpm-workspace.yaml"] = _yaml(rng, rng.choice(PATTERNS))
    tasks = {
        "build": {"dependsOn": _sometimes(rng, 0.7, "^build") + _sometimes(rng, 0.2, "//#lint:css")},
        "test": {"dependsOn": rng.choice([[], ["build"], ["^lint"], ["@x/a#lint"]])},
        "lint": rng.choice([{}, {}, {"with": ["lint:css"]}]),
        "lint:css": {},
        "//#lint:css": {},
    }
    tasks |= rng.choice([{}, {}, {"//#test": {}}, {"web#test": {"dependsOn": ["lint"]}}])
    text = json.dumps({"$schema": "https://turborepo.com/schema.json", "tasks": tasks}, indent=1)
    commented = text.replace("{\n", "{ // one\n /* two */", 1).removesuffix("\n}") + ",\n}"
    files[rng.choice(["turbo.json", "turbo.json", "turbo.jsonc"])] = rng.choice([text, commented])
    if rng.random() < 0.4:
        own = rng.choice([{"dependsOn": ["lint"]}, {"dependsOn": ["$TURBO_EXTENDS$", "lint"]}, {"cache": False}])
        files["packages/b/turbo.json"] = json.dumps({"extends": ["//"], "tasks": {rng.choice(["build", "test"]): own}})
    names = rng.sample(["build", "test", "lint", "lint:css", "web#build"], rng.choice([1, 1, 2]))
    options = rng.choice([[], _filters(rng, ("//",))]) + _sometimes(rng, 0.15, "--only")
    options += _sometimes(rng, 0.05, "--dry") + _sometimes(rng, 0.2, "--output-logs", "none")
    return _case(
        rng, files, ["turbo", *_sometimes(rng, 0.7, "run"), *names, *options, *_sometimes(rng, 0.3, "--", "x")]
    )
