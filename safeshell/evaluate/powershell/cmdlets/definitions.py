"""Cmdlets for variables, aliases and commands, and the drives that hold them."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.cmdlets.targets import LITERAL, targets
from safeshell.evaluate.powershell.paths import has_wildcard, name_on_drive, provider_of
from safeshell.evaluate.powershell.session import ALIAS, LOCAL
from safeshell.evaluate.powershell.values import Loose, Record, collapsed, vague
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

NAMED = "Name=0 Value=1 Scope= Option= Description= Force PassThru ValueOnly Visibility="


@cmdlet("set-variable new-variable remove-variable clear-variable", NAMED)
def set_variable(ps: Session, use: Use) -> Value:
    value = use.given.get("value") if use.inputs is None else collapsed(use.inputs)
    for name in use.texts("name"):
        if use.has("force") and name.lower() == "home":  # That does get past its being read-only.
            ps.define(LOCAL, name, value)
        else:
            variables.assign(ps, use.text("scope"), unknown(name) if has_wildcard(name) else name, value)
    return None


@cmdlet("get-variable", NAMED)
def get_variable(ps: Session, use: Use) -> Value:
    name = use.text("name", "*")
    if has_wildcard(name) or not is_known(name):
        held = [one for key in ps.state.names_in(LOCAL) for one in ps.state.choices(LOCAL[key]) if isinstance(one, str)]
        return vague("the variables", "".join(held))
    value = variables.read(ps, use.text("scope"), name)
    return value if use.has("valueonly") else Loose([Record("object", name, {"name": name, "value": value})])


@cmdlet("set-alias new-alias remove-alias", NAMED)
def set_alias(ps: Session, use: Use) -> Value:
    for name in use.texts("name"):
        ps.define(ALIAS, name, use.text("value") or None, use.text("scope").lower())
    return None


@cmdlet("set-item clear-item", f"Path=0 {LITERAL} Value=1 Force PassThru Type= Options=", changes=True)
def set_item(ps: Session, use: Use) -> Value:
    for target in targets(ps, use):
        change_store(ps, target.word, use.given.get("value"))
    return None


def change_store(ps: Session, word: str, value: Value) -> None:
    """Sets an item of a drive such as `env:` or `HKLM:`, or with None removes it."""
    provider = provider_of(ps, word)
    if provider == "machine":
        ps.record(Act("system.config", f"Changes the machine's or the account's set-up: {word}"))
    elif provider == "function" and isinstance(value, str):
        from safeshell.evaluate.powershell.code import block_from  # lazy

        variables.assign(ps, provider, name_on_drive(word), block_from(ps, value))
    elif provider != "files":
        variables.assign(ps, provider, name_on_drive(word), value)


@cmdlet("get-command", "Name=0 CommandType|Type= Module= Verb= Noun= All")
def get_command(ps: Session, use: Use) -> Value:
    """Its name stands for a program's path, so that `& (Get-Command git).Source` is still git."""
    names = [unknown("a command") if has_wildcard(name) else name for name in use.texts("name") or ["*"]]
    use.succeeds = None
    return Loose([Record("object", name, dict.fromkeys(("name", "source", "path"), name)) for name in names])


@cmdlet("set-strictmode", "Version= Off")
def set_strictmode(ps: Session, use: Use) -> Value:
    """An unset variable would then be an error. It is still followed as empty, the wider reading."""
    return None
