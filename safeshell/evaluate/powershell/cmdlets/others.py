"""Cmdlets without a model. Those that need no facts are rows of a table, and the rest are like unknown programs."""

from __future__ import annotations

from safeshell.evaluate.powershell.cmdlets import Cmdlet, Use, run_model, words_of
from safeshell.evaluate.powershell.values import Block, items_of, vague

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.evaluate.powershell.commands import Argument
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values
    from safeshell.evaluate.state import Outcome

# By convention, a cmdlet with one of these verbs changes nothing.
READING = frozenset("get test find select group compare measure convertto convertfrom resolve show wait read".split())
CHANGING = frozenset(
    """add clear copy disable dismount enable export format grant import initialize install invoke mount move new
    optimize out publish register remove rename repair reset resize restart restore resume revoke save send set start
    stop suspend unblock uninstall unprotect unpublish unregister update write connect disconnect enter exit""".split()
)
SHOWING = ("select", "group", "compare", "convertto", "convertfrom", "format", "out", "write")  # what they are given
# Only these are sure to. Any other may be some module's function.
BUILT_IN_READERS = frozenset(
    """clear-host write-progress format-custom group-object compare-object convertto-json convertto-csv convertfrom-csv
    get-member get-unique get-alias get-module get-help get-job get-volume get-disk get-psdrive get-acl
    get-itemproperty get-itempropertyvalue get-computerinfo get-executionpolicy
    test-connection test-netconnection test-json""".split()
)


def run_other(ps: Session, name: str, arguments: Sequence[Argument], inputs: Values | None) -> Outcome | None:
    """None if the name is a program's, as `docker-compose` is."""
    verb = name.partition("-")[0]
    if verb not in READING and verb not in CHANGING:
        return None
    from safeshell.programs.index import module_of  # lazy

    _, module = module_of(name)
    if module:
        return None
    only_reads = verb in READING or name in BUILT_IN_READERS
    words = words_of(arguments)
    ps.note_call(name, words, is_transparent=name in BUILT_IN_READERS)

    def model(ps: Session, use: Use) -> Value:
        given = (*(inputs or ()), *[argument.value for argument in arguments])
        _run_blocks(ps, given, inputs)
        secret = ""
        if not only_reads or "secret" in name or "token" in name or "key" in name:
            from safeshell.evaluate.powershell.cmdlets.machine import by_table  # lazy

            secret = by_table(ps, name, words)
        use.succeeds = None
        shows_input = verb in SHOWING and name != "convertto-securestring"
        source = ps.shown(given) if shows_input or name == "get-unique" else ""
        return vague(f"the output of {name}", secret + source)

    return run_model(ps, Cmdlet("", model, not only_reads), Use(ps, name, "Rest=0*", arguments, inputs))


def _run_blocks(ps: Session, given: Values, inputs: Values | None) -> None:
    """A block that it is given may be run, on any of its input."""
    for block in [one for value in given for one in items_of(value) if isinstance(one, Block)]:
        from safeshell.evaluate.powershell.blocks import apply  # lazy

        for item in inputs or [vague("$_")]:
            ps.perhaps(lambda: apply(ps, block, item))  # noqa: B023 (it is called at once)
