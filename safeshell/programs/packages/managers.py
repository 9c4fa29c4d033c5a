"""npm, pnpm, yarn and bun."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.base.paths import lineage
from safeshell.programs import program
from safeshell.programs.packages.manifest import Package, enclosing_package, ignores_scripts
from safeshell.world.effects import Act, Code, Print, Publish, Run, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects, Start

OPTIONS = """--prefix|-C|--dir|--cwd= --filter|-F|--filter-prod|--workspace= -r|--recursive|--workspaces|--ws|-ws
    --package= --loglevel= --registry= --cache= --userconfig= --tag= --otp= --env-file= --reporter= --preload=
    -g|--global --omit|--include|--before|--access|--location|--script-shell|--store-dir|--workspace-concurrency=
    --include-workspace-root|-iwr --workspace-root --ignore-workspace --workspace-packages= --parallel --sequential
    --dry-run --resume-from|--test-pattern|--changed-files-ignore-pattern|--state-dir|--elide-lines=
    --ignore-scripts|--if-present|-s|--silent|--stream|--no-bail|--bun|-y|--yes|--watch|--hot|--offline"""
NPM = OPTIONS + " --filter|-w= -c|--call="
PNPM = OPTIONS + " --workspace-root|-w --shell-mode|-c"
BUN = OPTIONS + " -e|--eval|-p|--print="
FOREACH = "--from|--include|--exclude|-j|--jobs= --since=? -n|--dry-run"  # of `yarn workspaces foreach`
CHOOSING = ("--filter", "--recursive", "--workspace-root")
ALIASES = {"pn": "pnpm", "yarnpkg": "yarn"}

INSTALL_VERBS = "install i ci clean-install ic install-test it install-ci-test cit rebuild rb".split()
# The scripts that a package manager's own subcommands run.
LIFECYCLES = {
    **dict.fromkeys(INSTALL_VERBS, "preinstall install postinstall prepare"),
    "pack": "prepack prepare postpack",
    "publish": "prepublishOnly prepack prepare postpack publish postpublish",
    "version": "preversion version postversion",
}
RUN_VERBS = ("run", "run-script", "rum", "urn")
EXEC_VERBS = ("exec", "x", "dlx")
# The scripts that even npm runs without `run`.
SHORTCUTS = {"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop", "restart": "restart"}
# The others take any verb but these for the name of a script or a program.
OWN_VERBS = "add remove rm uninstall update up upgrade link unlink list ls why info view audit init config pm patch env"


@program("npm", NPM)
@program("pnpm pn", PNPM, "ordered")
@program("yarn yarnpkg", OPTIONS, "ordered")
@program("bun", BUN, "ordered")
def manager(call: Call) -> Effects:
    call.name = ALIASES.get(call.name, call.name)
    verb, rest = _read_verb(call)
    yield from _in_packages(call, verb, rest)
    # An option that we don't list may have taken what looked like the verb, or like the script, for its value.
    for name in [verb, *rest[:1]] if verb in RUN_VERBS else [verb]:
        index = call.args.index(name) if name in call.args else 0
        if index and call.args[index - 1] in call.unlisted:
            yield Run([call.name, *call.args[: index - 1], *call.args[index + 1 :]])


def _read_verb(call: Call) -> tuple[str, list[str]]:
    """The verb and the words after it. Other ways to choose packages are added to the call as options."""
    if call.name == "yarn" and not call.operands and not call.given:
        return "install", []
    words = call.operands
    verb = call.operand(0)
    if call.name == "npm":
        return _unabbreviated(verb), words[1:]
    if call.name == "yarn" and verb == "workspace" and words[2:]:  # yarn workspace NAME VERB
        call.given.append(("--filter", words[1]))
        words = words[2:]
    elif call.name == "yarn" and words[:2] == ["workspaces", "foreach"]:
        foreach = call.sub(words[2:], FOREACH, "ordered")
        call.given += [("-r", ""), ("--include-workspace-root", "")]
        words = [] if foreach.has("--dry-run") else foreach.operands
    elif words[:2] == ["workspaces", "run"] or (call.name == "pnpm" and verb in ("recursive", "multi", "m")):
        call.given.append(("-r", ""))
        words = _after_options(call, words[1:])
    elif call.name == "pnpm" and verb == "with":  # pnpm with VERSION VERB
        words = _after_options(call, words[2:])
    verb, *rest = words or [""]
    if verb in RUN_VERBS or (call.name == "pnpm" and verb in EXEC_VERBS):
        rest = _after_options(call, rest)
    elif verb in LIFECYCLES:
        call.given += call.sub(rest, PNPM).given
    if call.name == "pnpm" and call.has("--parallel"):
        call.given.append(("-r", ""))
    return verb, rest


def _unabbreviated(verb: str) -> str:
    """npm takes the start of a verb, if no other starts that way."""
    if len(verb) < len("tes") or verb == "star" or verb in LIFECYCLES:
        return verb
    return next((whole for whole in ("run-script", "exec", "install", *SHORTCUTS) if whole.startswith(verb)), verb)


def _after_options(call: Call, words: list[str]) -> list[str]:
    """More of the call's options may follow a verb."""
    inner = call.sub(words, PNPM if call.name == "pnpm" else OPTIONS, "ordered")
    call.given += inner.given
    call.unlisted += inner.unlisted
    return inner.operands


def _in_packages(call: Call, verb: str, rest: list[str]) -> Effects:
    here = enclosing_package(call, call.value("--prefix", "."))
    if call.value("--recursive") == "false":
        call.given = [(name, value) for name, value in call.given if name != "-r"]
    if call.name == "pnpm" and verb in ("test", "clean", "purge") and (later := call.sub(rest, PNPM)).has(*CHOOSING):
        yield from subcommand(call, here, verb, rest)  # Some versions hand these options to the script.
        call.given += later.given
        rest = later.operands
    adds_root = call.name == "npm" and call.has("--include-workspace-root")
    if call.has(*CHOOSING) or adds_root or (verb in INSTALL_VERBS and _may_be_in_workspace(call, here)):
        from safeshell.programs.packages.selection import run_in_workspace  # circular

        yield from run_in_workspace(call, here, verb, rest)
    else:
        yield from subcommand(call, here, verb, rest)


def _may_be_in_workspace(call: Call, here: Package) -> bool:
    if call.name == "pnpm":
        return any(call.kind(f"{directory}/pnpm-workspace.yaml") for directory in lineage(here.directory))
    return any("workspaces" in Package(call, directory).fields() for directory in lineage(here.directory))


def subcommand(call: Call, package: Package, verb: str, rest: list[str]) -> Effects:
    if call.name == "bun" and call.has("--eval"):
        yield Code(rest).of("javascript", call.value("--eval"))
    elif verb in EXEC_VERBS:
        yield _execute(call, verb, rest, _directory(call, package)).as_last()
    elif verb == "create" or (verb == "init" and call.name == "npm"):
        yield from _create(call, rest)
    elif verb in ("pkg", "set-script"):
        yield from _edit(call, package, verb, rest)
    elif verb == "pipeline" and call.name == "pnpm" and verb not in package.scripts():
        yield Unread(unknown("pnpm's pipelines"), "scripts")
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


def _execute(call: Call, verb: str, words: list[str], cwd: str | None) -> Start:
    is_shell_code = verb == "exec" and (call.name == "bun" or (call.name == "yarn" and len(words) == 1))
    if is_shell_code or (call.name == "pnpm" and call.has("--shell-mode")):
        return Code(cwd=cwd).of("shell", " ".join(words))
    scripts = call.values("--call") if call.name == "npm" else []
    return Run(["npx", *[f"-c{script}" for script in scripts if script], *words], cwd=cwd)


def _directory(call: Call, package: Package) -> str | None:
    """Where a program runs: in the package if an option chose it, or else here."""
    if call.has(*CHOOSING):
        return package.directory
    return call.value("--prefix") if call.has("--prefix") and call.name != "npm" else None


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
    if is_about_this_package and not ignores_scripts(call) and not call.has("--global"):
        yield from package.run_lifecycle(LIFECYCLES[verb].split())
    if verb in ("install-test", "it", "install-ci-test", "cit"):
        yield from package.run_script("test", [])
    if verb == "publish" and "--dry-run" not in call.args:
        from safeshell.programs.packages.publishing import packed_secrets  # lazy

        yield Publish(packed_secrets(package), "the published package")


def _script_or_program(call: Call, package: Package, words: list[str]) -> Effects:
    """All but npm also run a file or an installed program by its name."""
    name, *args = words or [""]
    cwd = _directory(call, package)
    if args[:1] == ["--"] and call.name in ("yarn", "bun"):  # pnpm hands it on, and npm's has been read already.
        args = args[1:]
    names = _script_names(call, package, name)
    for script in names:
        yield from package.run_script(script, args)
    if call.name == "bun" and call.has("--parallel", "--sequential"):  # Each word names scripts.
        from safeshell.programs.packages.batches import run_matching  # lazy

        for pattern in args if names else words:
            yield from run_matching(package, pattern, [])
    elif call.name == "npm" or (names and not package.flaw()):
        return
    elif name.endswith(".sh"):
        yield Run(["sh", *words], cwd=cwd)
    elif call.name == "bun" and ("." in name or name == "-"):
        yield Code(args, cwd=cwd).of("javascript", path=name)
    elif name and ":" not in name and name not in SHORTCUTS:  # Those would be scripts that are missing.
        yield Run(words, cwd=cwd)


def _script_names(call: Call, package: Package, word: str) -> list[str]:
    """The scripts that a word may stand for."""
    scripts = package.scripts()
    if not is_known(word):
        return list(scripts)
    if word == "restart" and (call.name == "pnpm" or word not in scripts):
        return ["stop", "restart", "start"]
    if word in scripts or (word and package.flaw()):
        return [word]
    if call.name == "pnpm" and word.startswith("/") and word.endswith("/"):
        from safeshell.programs.packages.batches import names_by_regex  # lazy

        return names_by_regex(package, word)
    return []
