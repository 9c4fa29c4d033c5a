"""Cmdlets that show things, or give a plain value."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, taints, unknown
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.values import Loose, Moment, Record, chained, is_counted, vague

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

HOST = "Object|Message|Msg|MessageData=0* ForegroundColor= BackgroundColor= Separator= NoNewline Tags= Category="
FORMAT = "Property=0* InputObject= AutoSize Wrap HideTableHeaders GroupBy= Force Column="


@cmdlet("write-output", "InputObject=0* NoEnumerate")
def write_output(ps: Session, use: Use) -> Value:
    values = use.objects()
    return values if isinstance(values, Loose) else chained([ps.enumerated(value) for value in values])


@cmdlet("write-host write-warning write-information write-verbose write-debug out-host out-default", HOST)
def write_host(ps: Session, use: Use) -> Value:
    """It goes past the pipeline, to the process's own output."""
    ps.write(ps.shown(use.objects("object")))
    return None


@cmdlet("write-error", HOST)
def write_error(ps: Session, use: Use) -> Value:
    ps.write(ps.shown(use.objects("object")), "2")
    use.succeeds = False
    return None


@cmdlet("out-null start-sleep")
def nothing(ps: Session, use: Use) -> Value:
    return None


@cmdlet("out-string", "InputObject= Stream Width= NoNewline")
def out_string(ps: Session, use: Use) -> Value:
    text = ps.shown(use.objects())
    return tuple(text.splitlines()) if use.has("stream") else text


@cmdlet("format-table format-list format-wide", FORMAT)
def format_table(ps: Session, use: Use) -> Value:
    items = use.objects()
    has_code = not all(isinstance(key, str) for key in use.values("property"))
    if "property" in use.given and (has_code or taints(ps.shown(items))):
        from safeshell.evaluate.powershell.cmdlets.objects import projected  # lazy

        items = projected(ps, items, use.values("property"))
    return vague("a table", ps.shown(items))


@cmdlet("get-date", "Date=0 Format= UFormat=")
def get_date(ps: Session, use: Use) -> Value:
    return unknown("a date", NAME) if use.given or use.rest else Moment(0)


@cmdlet("get-random new-guid", "Maximum=0 Minimum= InputObject= Count= Shuffle")
def get_random(ps: Session, use: Use) -> Value:
    items = use.objects() or (use.values("maximum") if isinstance(use.given.get("maximum"), tuple) else ())
    number = unknown("a random number", NAME)
    if use.name == "new-guid":
        return Record("object", number, {"guid": number})
    return Loose(items) if items else number


@cmdlet("measure-object", "Property=0 InputObject=")
def measure_object(ps: Session, use: Use) -> Value:
    items = use.objects()
    fields: dict[str, Value] = dict.fromkeys("sum average maximum minimum lines words characters".split(), SOME_NUMBER)
    is_plain = is_counted(items) and "property" not in use.given
    return Record("object", SOME_NUMBER, fields | {"count": len(items) if is_plain else SOME_NUMBER})
