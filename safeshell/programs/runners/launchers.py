"""Tools that run a command in an environment of their making. Most manage packages too."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.databases.suites import run_of_tests
from safeshell.programs.runners.installers import UV, manage_packages
from safeshell.world.effects import Print, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Every launcher is asked about these. Its own options may give them more spellings, or a value.
COMMON = "-m --script --directory"
WITH_SCRIPTS = ("pdm", "pipenv", "hatch", "rye", "pixi", "composer")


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
            yield from manage_packages(call, words)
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
