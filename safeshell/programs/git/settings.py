"""git's settings: those given to one call, the commands among them, and the subcommands that change or show them."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, show, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.programs.git import subcommand
from safeshell.world.effects import DONE, Code, Print, Start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# The ends of the keys, and the variables, whose values git runs.
RUN_BY_SETTING = ("pager", "editor", "sshcommand", "fsmonitor", "external", "askpass", "helper", "textconv")
RUN_BY_VARIABLE = "GIT_PAGER PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND GIT_EXTERNAL_DIFF EDITOR".split()
KEY, VALUE = "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_"  # With the same number after them, two variables give a setting.


def given_to(call: Call, variables: dict[str, str]) -> dict[str, str]:
    """The settings of this call alone, from its variables and options, with their keys in lower case."""
    given = _parameters(variables.get("GIT_CONFIG_PARAMETERS", ""))
    for name, key in variables.items():
        if name.startswith(KEY):
            given[key.lower()] = variables.get(VALUE + name.removeprefix(KEY), "")
    for word in call.values("-c"):
        key, equals, value = word.partition("=")
        given[key.lower()] = value if equals else "true"
    for word in call.values("--config-env"):
        key, _, variable = word.partition("=")
        given[key.lower()] = call.environment().get(variable, "")
    return given


def _parameters(text: str) -> dict[str, str]:
    """The settings in the variable by which git hands `-c` down: `'key'='value'` or `'key=value'`, as for a shell."""
    if not text:
        return {}
    import shlex  # lazy

    try:
        entries = [word.partition("=") for word in shlex.split(text)]
    except ValueError:
        return {}  # git refuses it too.
    return {key.lower(): value if equals else "true" for key, equals, value in entries}


def beyond_files(call: Call, variables: dict[str, str]) -> list[tuple[str, str]]:
    """The settings that git's usual files don't have: those in the files that the call names, and its own."""
    given = given_to(call, variables)
    files = [variables.get("GIT_CONFIG_SYSTEM"), variables.get("GIT_CONFIG_GLOBAL"), given.get("include.path")]
    if home := variables.get("HOME"):
        files += [home + "/.config/git/config", home + "/.gitconfig"]
    if folder := variables.get("XDG_CONFIG_HOME"):
        files.append(folder + "/git/config")
    found = []
    for file in filter(None, files):
        text = call.text(file) or ""
        if not is_known(text):
            raise UnanswerableError(f"git's settings in {show(file)} can't be read")
        found += call.disk.host.git("/").settings("--file=-", given=text) if text else []
    return [*found, *given.items()]


def configured_commands(call: Call, given: dict[str, str]) -> Effects:
    """Runs the pagers, editors and helpers that the command names, whether or not this subcommand needs them."""
    for key, value in given.items():
        if _is_command(key):
            yield Code(stdin="", capture=True).of("shell", value.removeprefix("!"))
    assigned = call.assigned()
    for name in RUN_BY_VARIABLE:
        if name in assigned:  # Unset, so that a pager that itself runs git isn't followed without end.
            yield Code(stdin="", capture=True, env=dict.fromkeys(RUN_BY_VARIABLE)).of("shell", assigned[name])


def handed_down(call: Call, given: dict[str, str], effects: Effects) -> Effects:
    """The effects, with the settings in the environment of all that they start, as git has it for an alias or a hook.

    The commands among the settings are left out, as they have been followed already.
    """
    variables: dict[str, str | None] = {name: None for name in call.assigned() if name.startswith(KEY)}
    for number, (key, value) in enumerate(given.items()):
        if not _is_command(key):
            variables |= {f"{KEY}{number}": key, f"{VALUE}{number}": value}
    for effect in effects:
        if isinstance(effect, Start):
            effect.env = {**variables, **effect.env}
        yield effect


def _is_command(key: str) -> bool:
    return not key.startswith("alias.") and (key.endswith(RUN_BY_SETTING) or key.startswith("pager."))


@subcommand("config", "-f|--file= --type= --get|--get-all|--get-regexp --unset|--unset-all --system")
def config(call: Call, _git: Invocation) -> Effects:
    words = call.operands[1:] if call.operand(0) == "set" else call.operands
    if len(words) == 2 and not call.has("--get", "--unset"):
        key, value = words
        call.disk.journal.settings[key.lower()] = value
        yield DONE


@subcommand("credential")
def credential(call: Call, _git: Invocation) -> Effects:
    if call.operands == ["fill"]:
        yield Print(unknown("git's stored password", SECRET))
