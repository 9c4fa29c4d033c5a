"""npm, pnpm, yarn and bun."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.programs import program
from safeshell.programs.packages.manifest import enclosing_package
from safeshell.world.effects import Act, Code, Print, Publish, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = """--prefix|-C|--dir|--cwd= --filter|-F|--filter-prod|--workspace= -r|--recursive|--workspaces|--ws
    --package= --loglevel= --registry= --cache= --userconfig= --tag= --otp= --env-file= --reporter= --preload=
    -g|--global --omit|--include|--before|--access|--location|--script-shell|--store-dir|--workspace-concurrency=
    --ignore-scripts"""
NPM = OPTIONS + " --filter|-w= -c|--call="
BUN = OPTIONS + " -e|--eval|-p|--print="

INSTALL_VERBS = "install i ci clean-install ic install-test it install-ci-test cit".split()
# The scripts that a package manager's own subcommands run.
LIFECYCLES = {
    **dict.fromkeys(INSTALL_VERBS, "preinstall install postinstall prepare"),
    "pack": "prepack prepare postpack",
    "publish": "prepublishOnly prepack prepare postpack publish postpublish",
    "version": "preversion version postversion",
}
RUN_VERBS = ("run", "run-script", "rum", "urn")
# The scripts that even npm runs without `run`.
SHORTCUTS = {"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop", "restart": "restart"}
# The others take any verb but these for the name of a script or a program.
OWN_VERBS = "add remove rm uninstall update up upgrade link unlink list ls why info view audit init config pm patch env"


@program("npm", NPM)
@program("pnpm yarn yarnpkg", OPTIONS, "ordered")
@program("bun", BUN, "ordered")
def manager(call: Call) -> Effects:
    verb, rest = _read_verb(call)
    root = enclosing_package(call, call.value("--prefix", "."))
    packages = [root]
    if call.has("--filter", "--recursive"):
        from safeshell.programs.packages.workspaces import members  # lazy

        packages = members(root, call.values("--filter"))
    for package in packages:
        yield from _subcommand(call, package, verb, rest)


def _read_verb(call: Call) -> tuple[str, list[str]]:
    """The verb and the words after it. Other ways to choose packages are added to the call as options."""
    if call.name == "yarn" and not call.operands and not call.given:
        return "install", []
    verb, *rest = call.operands or [""]
    if verb == "workspace" and len(rest) > 1:  # yarn workspace NAME VERB
        name, verb, *rest = rest
        call.given.append(("--filter", name))
    elif verb in ("workspaces", "recursive") and "run" in rest:  # yarn workspaces foreach … run
        verb, *rest = rest[rest.index("run") :]
        call.given.append(("-r", ""))
    if verb in RUN_VERBS and call.name != "npm":  # More options may follow.
        inner = call.sub(rest, OPTIONS, "ordered")
        call.given += inner.given
        rest = inner.operands
    return verb, rest


def _subcommand(call: Call, package: Package, verb: str, rest: list[str]) -> Effects:
    if call.name == "bun" and call.has("--eval"):
        yield Code(rest).of("javascript", call.value("--eval"))
    elif verb in ("exec", "x", "dlx"):
        scripts = call.values("--call") if call.name == "npm" else []
        options = [f"-c{script}" for script in scripts if script]
        yield Run(["npx", *options, *rest], cwd=_directory(call, package)).as_last()
    elif verb == "create" or (verb == "init" and call.name == "npm"):
        yield from _create(call, rest)
    elif verb in ("pkg", "set-script"):
        yield from _edit(call, package, verb, rest)
    elif verb == "unpublish" and "--dry-run" not in call.args:
        yield Act("cloud.destroy", "Takes a published package back for good")
    elif verb in ("config", "c", "get") and "".join(rest).endswith(("_authToken", "_password")) and "set" not in rest:
        yield Print(unknown("the registry's token", SECRET))
    elif verb in LIFECYCLES:
        yield from _lifecycle(call, package, verb, rest)
    elif verb in RUN_VERBS:
        yield from _script_or_program(call, package, rest)
    elif call.name == "bun" and verb in ("test", "build"):
        return  # These are bun's own, whatever the scripts say.
    elif verb in SHORTCUTS or (call.name != "npm" and verb not in OWN_VERBS.split()):
        yield from _script_or_program(call, package, [SHORTCUTS.get(verb, verb), *rest])


def _directory(call: Call, package: Package) -> str | None:
    """Where a program runs: in the package if an option chose it, or else here."""
    return package.directory if call.has("--prefix", "--filter", "--recursive") else None


def _create(call: Call, words: list[str]) -> Effects:
    """`npm create vite` runs `create-vite`, and hands on its own options too."""
    if words:
        name, *args = words
        options = [word for word in call.args if word.startswith("-") and word != "--" and word not in words]
        yield Run(["npx", f"create-{name}", *args, *options])


def _edit(call: Call, package: Package, verb: str, rest: list[str]) -> Effects:
    from safeshell.programs.packages.editing import delete_fields, set_fields  # lazy

    if verb == "set-script":
        name, script, *_ = [*rest, "", ""]
        yield set_fields(package, [f"scripts[{name}]={script}"], as_json=False)
        return
    action, *words = call.sub(rest, OPTIONS).operands or [""]
    if action == "set":
        yield set_fields(package, words, as_json="--json" in call.args)
    elif action == "delete":
        yield delete_fields(package, words)


def _lifecycle(call: Call, package: Package, verb: str, rest: list[str]) -> Effects:
    has_operands = bool(call.sub(rest, OPTIONS).operands)
    # `version` alone only prints. To the other verbs, an operand is another package.
    is_about_this_package = has_operands if verb == "version" else not has_operands
    if is_about_this_package and "--ignore-scripts" not in call.args and not call.has("--global"):
        yield from package.run_lifecycle(LIFECYCLES[verb].split())
    if verb == "publish" and "--dry-run" not in call.args:
        from safeshell.programs.packages.publishing import packed_secrets  # lazy

        yield Publish(packed_secrets(package), "the published package")


def _script_or_program(call: Call, package: Package, words: list[str]) -> Effects:
    """All but npm also run a file or an installed program by its name."""
    name, *args = words or [""]
    cwd = _directory(call, package)
    if name in package.scripts():
        yield from package.run_script(name, args[1:] if args[:1] == ["--"] else args)
    elif call.name == "npm":
        return
    elif name.endswith(".sh"):
        yield Run(["sh", *words], cwd=cwd)
    elif call.name == "bun" and ("." in name or name == "-"):
        yield Code(args, cwd=cwd).of("javascript", path=name)
    elif name and ":" not in name and name not in SHORTCUTS:  # Those would be scripts that are missing.
        yield Run(words, cwd=cwd)
