"""What each verb of a package manager does in one package."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.programs.databases.seeds import run_of_data_script
from safeshell.programs.packages import CHOOSING, EXEC_VERBS, LIFECYCLES, OPTIONS, RUN_VERBS, SHORTCUTS
from safeshell.programs.packages.manifest import ignores_scripts
from safeshell.world.effects import Act, Code, Print, Run, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects, Start

# All but npm take any verb but these for the name of a script or a program.
OWN_VERBS = "add remove rm uninstall update up upgrade link unlink list ls why info view audit init config pm patch env"


def any_subcommand(call: Call, package: Package, verb: str, rest: list[str]) -> Effects:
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
    elif verb == "deploy" and call.name == "pnpm" and verb not in package.scripts():
        return  # It copies the package to a new folder.
    elif verb == "unpublish" and "--dry-run" not in call.args:
        yield Act("cloud.destroy", "Takes a published package back for good")
    elif verb == "access" and ("status=public" in rest or rest[:1] == ["public"]):
        yield Act("cloud.expose", "Makes a private package public")
    elif verb == "token" and rest[:1] in (["revoke"], ["delete"], ["rm"]):
        yield Act("cloud.destroy", "Revokes a token of the registry")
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
        from safeshell.programs.packages.publishing import publish  # lazy

        yield from publish(package)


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
        yield from run_of_data_script(call, name, args)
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
