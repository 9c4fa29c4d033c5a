"""JavaScript's package managers: the scripts in package.json, and the programs that they fetch and run."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import SECRET, is_known, quote, unknown
from safeshell.base.limits import NESTING
from safeshell.base.paths import lineage
from safeshell.base.patterns import matches
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret
from safeshell.programs import program
from safeshell.world.effects import Act, Code, Delete, Print, Publish, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = """--prefix|-C|--dir|--cwd= --filter|-F|--filter-prod|--workspace= -r|--recursive|--workspaces|--ws
    --package= --loglevel= --registry= --cache= --userconfig= --tag= --otp= --env-file= --reporter= --preload=
    -g|--global --omit|--include|--before|--access|--location|--script-shell|--store-dir|--workspace-concurrency="""
INSTALL = "preinstall install postinstall prepare"
# The scripts that a package manager's own subcommands run.
LIFECYCLES = {
    **dict.fromkeys("install i ci clean-install ic install-test it install-ci-test cit".split(), INSTALL),
    "pack": "prepack prepare postpack",
    "publish": "prepublishOnly prepack prepare postpack publish postpublish",
    "version": "preversion version postversion",
}
RUN = ("run", "run-script", "rum", "urn")
SHORTCUTS = {"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop", "restart": "restart"}
OWN = "add remove rm uninstall update up upgrade link unlink list ls why info view audit init config pm patch env"
COMMANDS = {"aws-cdk": "cdk", "firebase-tools": "firebase", "claude-code": "claude", "redis-cli": "redis-cli"}


def _manifest(call: Call, directory: str) -> dict[str, Any]:
    try:
        found = jsontext.loads(call.text(f"{directory}/package.json") or "{}")
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _scripts(package: dict[str, Any]) -> dict[str, str]:
    found = package.get("scripts")
    return {name: text for name, text in found.items() if isinstance(text, str)} if isinstance(found, dict) else {}


def _root(call: Call, start: str = ".") -> str:
    return next((above for above in lineage(call.path(start)) if call.kind(f"{above}/package.json")), call.path(start))


def _members(call: Call, root: str, filters: list[str]) -> list[str]:
    """The directories of the workspace's packages that the filters name, or of all of them."""
    listed = _manifest(call, root).get("workspaces")
    listed = listed.get("packages") if isinstance(listed, dict) else listed
    lines = [line.strip() for line in (call.text(f"{root}/pnpm-workspace.yaml") or "").splitlines()]
    patterns = listed if isinstance(listed, list) else [line.strip("- '\"") for line in lines if line[:1] == "-"]
    found = []
    for path in [path for pattern in patterns for path in call.disk.glob(str(pattern).replace("**", "*"), root)]:
        name = str(_manifest(call, f"{root}/{path}").get("name"))
        spellings = (name, name.rpartition("/")[2], path.strip("./"))
        if not filters or any(matches(wanted.strip("./^"), spelling) for wanted in filters for spelling in spellings):
            found.append(f"{root}/{path}")
    return found


def _flattened(prefix: str, value: object, depth: int = 0) -> dict[str, str]:
    """Nested fields as variables, such as `npm_package_config_out`."""
    if not isinstance(value, dict | list):
        return {prefix: value if isinstance(value, str) else jsontext.dumps(value)}
    found: dict[str, str] = {}
    if depth < 4:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            found |= _flattened(f"{prefix}_{key}".replace("-", "_"), inner, depth + 1)
    return found


def _environment(call: Call, directory: str, package: dict[str, Any]) -> dict[str, str]:
    """The variables that a package manager gives to scripts."""
    fields = {key: package[key] for key in ("name", "version", "config", "engines", "bin", "main") if key in package}
    own = call.args[: call.args.index("--")] if "--" in call.args else call.args
    lines = (call.text(f"{directory}/.npmrc") or "").splitlines()
    pairs = [line.partition("=") for line in lines + [word[2:] for word in own if word[:2] == "--"]]
    settings = {key.strip(): value.strip() if equals else "true" for key, equals, value in pairs}
    settings = {key: value for key, value in settings.items() if key[:1].isalpha()}  # The others are credentials.
    return {
        **_flattened("npm_package", fields),
        **_flattened("npm_config", {"local_prefix": directory, "user_agent": call.name, **settings}),
        **dict.fromkeys(("NODE", "npm_node_execpath"), "node"),
        **dict.fromkeys(() if call.name == "npm" else ("PROJECT_CWD", "PNPM_SCRIPT_SRC_DIR"), directory),
        "npm_package_json": f"{directory}/package.json",
        "npm_execpath": "npm",
        "INIT_CWD": call.cwd,
    }


def _run(call: Call, directory: str, steps: list[str], args: list[str], main: str = "") -> Effects:
    package = _manifest(call, directory)
    tool = call.name if call.name in ("pnpm", "yarn", "bun") else "npm"
    for step in steps:
        if text := _scripts(package).get(step):
            words = args if step == main else []
            env = _environment(call, directory, package) | {"npm_lifecycle_event": step}
            code = Code([word for word in words if not is_known(word)], cwd=directory, env=env)
            text = " ".join([text, *map(quote, words)])
            yield code.of("shell", text, path=f"{directory}/package.json", label=f"{tool} run {step}")


def _edit_manifest(call: Call, directory: str, verb: str, words: list[str]) -> Effects:
    """`npm pkg set` and `npm pkg delete`, so that a later script is judged as it will be."""
    package = _manifest(call, directory)
    for word in words:
        path, _, text = word.partition("=")
        head, bracket, last = path.removesuffix("]").partition("[")
        *parents, key = head.split(".") + ([last.strip("'\"")] if bracket else [])
        owner = package
        for parent in parents[:NESTING]:
            if not isinstance(owner.get(parent), dict):
                owner[parent] = {}
            owner = owner[parent]
        if verb == "delete":
            owner.pop(key, None)
            continue
        try:
            owner[key] = jsontext.loads(text) if "--json" in call.args else text
        except (ValueError, RecursionError):
            owner[key] = text
    yield Write(f"{directory}/package.json", jsontext.dumps(package), "edit")


def _script(call: Call, directory: str, name: str, args: list[str]) -> Effects:
    if name in _scripts(_manifest(call, directory)):
        steps = [name] if call.has("--ignore-scripts") else [f"pre{name}", name, f"post{name}"]
        yield from _run(call, directory, steps, args, name)


@program("npm", OPTIONS.replace("--workspace=", "--workspace|-w= -c|--call="))
@program("pnpm yarn yarnpkg", OPTIONS, "ordered")
@program("bun", OPTIONS + " -e|--eval|-p|--print=", "ordered")
def manager(call: Call) -> Effects:
    verb, *rest = call.operands or ["install" if call.name == "yarn" and not call.given else ""]
    if verb == "workspace" and rest[1:]:
        call.given.append(("--filter", rest[0]))
        verb, *rest = rest[1:]
    elif verb in ("workspaces", "recursive") and "run" in rest:
        call.given.append(("-r", ""))
        verb, *rest = rest[rest.index("run") :]
    if verb in RUN and call.name != "npm":  # More options may follow.
        inner = call.sub(rest, OPTIONS, "ordered")
        call.given, rest = call.given + inner.given, inner.operands
    root = _root(call, call.value("--prefix", "."))
    for directory in _members(call, root, call.values("--filter")) if call.has("--filter", "-r") else [root]:
        yield from _subcommand(call, directory, verb, rest)


def _subcommand(call: Call, directory: str, verb: str, rest: list[str]) -> Effects:
    is_dry = "--dry-run" in call.args
    cwd = directory if call.has("--prefix", "--filter", "-r") else None
    if call.name == "bun" and call.has("-e"):
        yield Code(rest).of("javascript", call.value("-e"))
    elif verb in ("exec", "x", "dlx"):
        yield Run(["npx", *[f"-c{code}" for code in call.values("--call") if code], *rest], cwd=cwd).as_last()
    elif verb == "create" or (verb == "init" and rest and call.name == "npm"):
        options = [word for word in call.args if word[:1] == "-" and word not in rest and word != "--"]
        if rest:
            yield Run(["npx", "create-" + rest[0], *rest[1:], *options])
    elif verb == "pkg":
        action, *words = call.sub(rest, OPTIONS).operands or [""]
        if action in ("set", "delete"):
            yield from _edit_manifest(call, directory, action, words)
    elif verb == "set-script":
        yield from _edit_manifest(call, directory, "set", [f"scripts[{']='.join(rest[:2])}"])
    elif verb == "unpublish" and not is_dry:
        yield Act("cloud.destroy", "Takes a published package back for good")
    elif verb in ("config", "c", "get") and "".join(rest).endswith(("_authToken", "_password")) and "set" not in rest:
        yield Print(unknown("the registry's token", SECRET))
    elif verb in LIFECYCLES:
        operands = call.sub(rest, OPTIONS).operands
        if "--ignore-scripts" not in call.args and not call.has("-g") and bool(operands) == (verb == "version"):
            yield from _run(call, directory, LIFECYCLES[verb].split(), [])
        if verb == "publish" and not is_dry:
            yield Publish(_packed_secrets(call, directory), "the published package")
    elif verb in RUN:
        yield from _script_or_program(call, directory, rest, cwd)
    elif call.name == "bun" and verb in ("test", "build"):
        return  # These are bun's own, whatever the scripts say.
    elif verb in SHORTCUTS or (call.name != "npm" and verb not in OWN.split()):
        yield from _script_or_program(call, directory, [SHORTCUTS.get(verb, verb), *rest], cwd)


def _script_or_program(call: Call, directory: str, words: list[str], cwd: str | None) -> Effects:
    """All but npm also run a file or an installed program by its name."""
    name, *args = words or [""]
    if name in _scripts(_manifest(call, directory)):
        yield from _script(call, directory, name, args[1:] if args[:1] == ["--"] else args)
    elif call.name == "npm":
        return
    elif name.endswith(".sh"):
        yield Run(["sh", *words], cwd=cwd)
    elif call.name == "bun" and ("." in name or name == "-"):
        yield Code(args, cwd=cwd).of("javascript", path=name)
    elif name and ":" not in name and name not in SHORTCUTS:
        yield Run(words, cwd=cwd)


def _packed_secrets(call: Call, root: str) -> str:
    def is_among(path: str, patterns: list[str]) -> bool:
        parts = [*path.split("/"), *[above[1:] for above in lineage("/" + path)]]
        return any(matches(str(p).removeprefix("**").removeprefix("./").strip("/"), s) for p in patterns for s in parts)

    listed = _manifest(call, root).get("files")
    ignored = (call.text(f"{root}/.npmignore") or call.text(f"{root}/.gitignore") or "").split()
    tree = (path[len(root) + 1 :] for path, kind in call.disk.walk(root, CACHES | {".git"}) if kind == "file")
    secrets = (path for path in tree if is_secret("/" + path))
    packed = (p for p in secrets if (is_among(p, listed) if isinstance(listed, list) else not is_among(p, ignored)))
    return "".join([unknown(path, SECRET) for path in packed])


@program("npx pnpx bunx", "-p|--package= -c|--call|--shell-mode= --registry= --cache= --prefix= -w=", "ordered")
def npx(call: Call) -> Effects:
    if call.has("-c"):
        yield Code().of("shell", " ".join([call.value("-c"), *call.operands])).as_last()
    elif call.operands:
        word, *args = call.operands
        if word[:1] not in "./":
            scope, _, name = (word[:1] + word[1:].partition("@")[0]).rpartition("/")
            word = scope.lstrip("@") if scope and name == "cli" else COMMANDS.get(name, name.removesuffix("-cli"))
        yield Run([word, *args]).as_last()


@program("npm-run-all run-s run-p turbo lerna", "--filter|-F|--scope= --concurrency= --max-parallel=")
def run_all(call: Call) -> Effects:
    root = _root(call)
    is_workspace = call.name in ("turbo", "lerna")
    for directory in _members(call, root, call.values("--filter")) if is_workspace else [root]:
        for wanted in call.operands[: call.dashes]:
            pattern, *args = wanted.split() or [""]
            for name in _scripts(_manifest(call, directory)):
                if matches(pattern, name) and ("**" in pattern or name.count(":") == pattern.count(":")):
                    yield from _script(call, directory, name, args)


@program("create-vite create-vue create-rsbuild", "-t|--template= --overwrite|--force|--override")
def scaffold(call: Call) -> Effects:
    if call.operands and any(value not in ("no", "ignore") for value in call.values("--overwrite")):
        target = call.operands[0]
        kept = call.disk.entries(call.path(target)).keys() - {".git"}
        yield from (Delete(f"{target}/{name}", recursive=True) for name in sorted(kept))
