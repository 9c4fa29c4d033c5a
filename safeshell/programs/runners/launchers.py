"""Tools that run a command in an environment of their making. Most manage packages too."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.known.secrets import is_secret_variable
from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.world.effects import Act, Code, Delete, Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

UV = """-m|--module --directory= --project= -w|--with= --with-requirements= --with-editable= -p|--python=
    --extra= --group= --package= --only-group= --no-group= --env-file= --from|--spec= --index= --index-url= --cache-dir=
    --config-file= --color= --allow-insecure-host= --no-extra= --python-platform= --default-index= -i=
    --extra-index-url= -f|--find-links= --index-strategy= --keyring-provider= -P|--upgrade-package= --resolution=
    --prerelease= --fork-strategy= --exclude-newer= --reinstall-package= --refresh-package= --link-mode=
    -C|--config-setting= --no-binary-package= --no-build-package= --no-build-isolation-package= -c|--constraints=
    -b|--build-constraints= --overrides= --torch-backend= --script|-s|--gui-script --no-editable-package=
    --exclude-newer-package= --config-settings-package= --python-preference= --upgrade-group= --no-sources-package="""
COVERAGE = """-m|--module --concurrency= --context= --data-file= --include= --omit= --source= --debug= --rcfile=
    --save-signal="""
# Every launcher is asked about these. Its own options may give them more spellings, or a value.
COMMON = "-m --script --directory"
WITH_SCRIPTS = ("pdm", "pipenv", "hatch", "rye", "pixi", "composer")
RTK_READERS = {"read": "cat", "smart": "cat", "json": "jq"}


def launcher(names: str, verb: str, options: str) -> None:
    """Registers tools that run the command after `verb`, or with no verb the command after their options."""

    spec = f"{COMMON} {options}"

    @program(names, spec, "ordered")
    def describe(call: Call) -> Effects:
        words = call.operands
        if call.name == "uv" and call.operand(0) in ("tool", "pip"):  # These have the same verbs as uv itself.
            words = words[1:]
        directory = call.value("--directory")
        if call.name in ("dotenv", "dotenvx") and ("-p" in dict(call.given) or call.operand(0) in ("get", "list")):
            from safeshell.programs.dotenv_files import printed  # lazy

            yield Print(printed(call, call.sub(words[1:], spec)))
            return
        outer = call
        if call.name in WITH_SCRIPTS:
            from safeshell.programs.runners.scripts import launched_script  # lazy

            yield from run_of_tests(call)
            if (script := launched_script(call, words, spec)) is not None:
                yield from _with_own_file(call, script)
                return
        if words[:1] == [verb] or (call.name == "dotenv" and words[:1] == ["run"]):  # Python's dotenv has a verb.
            call = call.sub(words[1:], spec, "ordered")
            directory = call.value("--directory", directory)
            words = call.operands[1:] if call.name == "direnv" else call.operands  # It takes a directory first.
        elif verb:
            yield from _manage_packages(call, words)
            return
        if words[:1] == ["--"]:
            words = words[1:]
        run = Run(_command(call, words), cwd=directory or None, env=_from_dotenv(outer, call)).as_last()
        yield from _with_own_file(call, iter([run]))


def _with_own_file(call: Call, effects: Effects) -> Effects:
    """pipenv loads `.env` without being told to."""
    if call.name != "pipenv":
        return effects
    from safeshell.programs.dotenv_files import from_pipenv, handing_on  # lazy

    return handing_on(effects, from_pipenv(call))


def _from_dotenv(outer: Call, call: Call) -> dict[str, str]:
    """`outer` has the options before the verb, if there is one."""
    given = call.given if call is outer else outer.given + call.given
    if call.name not in ("dotenv", "dotenvx", "env-cmd") and not (call.name == "uv" and "--env-file" in dict(given)):
        return {}
    from safeshell.programs.dotenv_files import from_wrapper  # lazy

    return from_wrapper(call, given, has_verb=call is not outer)


launcher("uv pipx", "run", UV)
launcher("uvx", "", UV)
launcher("poetry pdm pipenv hatch rye pixi devbox", "run", "--directory|-C= -P|-p|--project= -e|--environment|--env=")
launcher("conda mamba micromamba", "run", "-n|--name= -p|--prefix= --directory|--cwd=")
launcher("bundle bundler asdf rbenv pyenv nodenv fnm direnv", "exec", "--gemfile= --using=")
launcher("composer", "exec", "--directory|-d|--working-dir= --timeout=")
launcher("volta dotenvx", "run", "--node= --npm= -f|--env-file= --env|-e=")
launcher("dotenv env-cmd", "", "-e|-f|--file= -v= -c= -p= --format=")
launcher("cross-env corepack spring", "", "")


@program("shx", style="ordered")
def shx(call: Call) -> Effects:
    """It expands patterns itself, so quotes don't keep them from matching."""
    matched = [match for word in call.operands[1:] for match in call.disk.glob(word, call.cwd) or [word]]
    yield Run([*call.operands[:1], *matched]).as_last()


def _command(call: Call, words: list[str]) -> list[str]:
    """The first word may be an assignment, a module, a script, or a package with its version."""
    if not words:
        return []
    first, *args = words
    if call.name == "cross-env" or "=" in first.replace("==", ""):
        return ["env", *words]
    name = first.partition("@")[0].partition("==")[0]
    if call.has("-m"):
        return ["python", "-m", name, *args]
    is_script = first.endswith(".py") or first == "-" or "://" in first or call.has("--script")
    return ["python", name, *args] if is_script else [name, *args]


@program("coverage coverage3", style="raw")
def coverage(call: Call) -> Effects:
    if call.args[:1] == ["run"]:
        run = call.sub(call.args[1:], COVERAGE, "ordered prefixes")
        if run.operands:
            yield Run(["python", *(["-m"] if run.has("--module") else []), *run.operands]).as_last()


@program("nix nix-shell aws-vault", "-c|--command|--run= -j|--jobs= -E|--expr=")
def environment(call: Call) -> Effects:
    command = call.value("--command")
    if call.has("--command") and call.name == "nix":  # To nix, it is a program, and the rest are its arguments.
        yield Run(call.args[call.args.index(command) :] if command in call.args else [])
    elif call.has("--command"):
        yield Code().of("shell", command).as_last()
    elif call.operand(0) == "exec":  # A profile is named first.
        yield Run(call.operands[call.dashes or 2 :]).as_last()


@program("pip pip3 gem cargo", "--python= --log= -r=", "ordered")
def installer(call: Call) -> Effects:
    if call.name == "cargo":
        yield from run_of_tests(call)
    yield from _manage_packages(call, call.operands)


def _manage_packages(call: Call, words: list[str]) -> Effects:
    """A package manager's own subcommands. `words` start at the verb."""
    if not words or any(word in ("--dry-run", "--help", "--undo") for word in words):
        return
    verb, *rest = words
    packages = {word.lower().replace("_", "-") for word in rest}
    if verb in ("uninstall", "remove") and not packages.isdisjoint(("safeshell", "safeshell-guard")):
        yield Act("guard.off", "Uninstalls safeshell")
    elif verb == "uninstall-all" or (call.operands[:2] == ["tool", "uninstall"] and "--all" in rest):
        yield Act("guard.change", "Uninstalls every tool, which may include safeshell")
    elif verb == "which" or (verb == "poe" and call.name == "poetry"):  # poe is also a plugin of poetry.
        yield Run(words)
    elif verb == "yank":
        yield Act("cloud.destroy", "Takes a published package back")
    elif verb == "auth" and rest[:1] == ["token"]:
        yield Print(unknown("the registry's token", SECRET))
    elif call.name == "dotenvx" and verb in ("get", "keypair") and (not rest or is_secret_variable(rest[0])):
        yield Print(unknown(f"dotenvx {verb}", SECRET))
    elif verb == "venv":
        venv = call.sub(rest, UV + " -c|--clear --prompt=")
        if venv.has("--clear") and venv.operands:
            yield Delete(venv.operand(0), recursive=True)


@program("rtk", style="ordered")
def rtk(call: Call) -> Effects:
    """It runs a command and shortens the output. Most of its verbs are the names of programs."""
    verb, *rest = call.operands or [""]
    if verb in ("test", "err", "summary", "run"):
        words = rest[1:] if rest[:1] == ["-c"] else rest
        yield Code().of("shell", " ".join(words)).as_last()
    elif verb == "proxy":
        yield Run(rest).as_last()
    elif verb:
        yield Run([RTK_READERS.get(verb, verb), *rest]).as_last()


@program("concurrently cross-env-shell", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m=")
def concurrently(call: Call) -> Effects:
    commands = call.operands if call.name == "concurrently" else [" ".join(call.args)]
    for command in commands:
        tool, _, script = command.partition(":")
        if tool in ("npm", "pnpm", "yarn", "bun"):  # as in `npm:watch-*`
            yield Run(["run-s", script])
        else:
            yield Code().of("shell", command)
