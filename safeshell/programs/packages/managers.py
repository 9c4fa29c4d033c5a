"""npm, pnpm, yarn and bun."""

from __future__ import annotations

from safeshell.base.paths import lineage
from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.programs.packages import CHOOSING, EXEC_VERBS, INSTALL_VERBS, LIFECYCLES, OPTIONS, RUN_VERBS, SHORTCUTS
from safeshell.programs.packages.manifest import Package, enclosing_package
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

NPM = OPTIONS + " --filter|-w= -c|--call="
PNPM = OPTIONS + " --workspace-root|-w --shell-mode|-c"
BUN = OPTIONS + " -e|--eval|-p|--print="
FOREACH = "--from|--include|--exclude|-j|--jobs= --since=? -n|--dry-run"  # of `yarn workspaces foreach`
ALIASES = {"pn": "pnpm", "yarnpkg": "yarn"}


@program("npm", NPM)
@program("pnpm pn", PNPM, "ordered")
@program("yarn yarnpkg", OPTIONS, "ordered")
@program("bun", BUN, "ordered")
def manager(call: Call) -> Effects:
    call.name = ALIASES.get(call.name, call.name)
    yield from run_of_tests(call)
    verb, rest = _read_verb(call)
    effects = _in_packages(call, verb, rest)
    if call.name == "bun" and call.has("--env-file"):
        from safeshell.programs.dotenv_files import from_options, handing_on  # lazy

        effects = handing_on(effects, from_options(call, ",".join(call.values("--env-file")).split(",")))
    yield from effects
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
    if call.name == "npm" and _may_have_settings(call, here):
        from safeshell.programs.packages.npm_settings import chosen_by_settings  # lazy

        call.given += chosen_by_settings(call, here)
    if call.value("--recursive") == "false":
        call.given = [(name, value) for name, value in call.given if name != "-r"]
    if call.name == "pnpm" and verb in ("test", "clean", "purge") and (later := call.sub(rest, PNPM)).has(*CHOOSING):
        yield from _subcommand(call, here, verb, rest)  # Some versions hand these options to the script.
        call.given += later.given
        rest = later.operands
    adds_root = call.name == "npm" and call.has("--include-workspace-root")
    if call.has(*CHOOSING) or adds_root or (verb in INSTALL_VERBS and _may_be_in_workspace(call, here)):
        from safeshell.programs.packages.selection import run_in_workspace  # lazy

        yield from run_in_workspace(call, here, verb, rest, _subcommand)
    else:
        yield from _subcommand(call, here, verb, rest)


def _may_have_settings(call: Call, here: Package) -> bool:
    """Whether the environment or an .npmrc may choose workspaces."""
    has_variable = any(name.lower().startswith("npm_config_workspace") for name in call.environment())
    return has_variable or "workspace" in (call.text(f"{here.directory}/.npmrc") or "")


def _may_be_in_workspace(call: Call, here: Package) -> bool:
    if call.name == "pnpm":
        return any(call.kind(f"{directory}/pnpm-workspace.yaml") for directory in lineage(here.directory))
    return any("workspaces" in Package(call, directory).fields() for directory in lineage(here.directory))


def _subcommand(call: Call, package: Package, verb: str, rest: list[str]) -> Effects:
    """The everyday call, which names a script and adds nothing, is followed without loading the other verbs."""
    words = rest if verb in RUN_VERBS else [SHORTCUTS.get(verb, ""), *rest]
    is_plain = len(words) == 1 and words[0] not in ("", "restart") and call.name != "bun"
    if is_plain and words[0] in package.scripts():
        yield from package.run_script(words[0], [])
    else:
        from safeshell.programs.packages.subcommands import any_subcommand  # lazy

        yield from any_subcommand(call, package, verb, rest)
