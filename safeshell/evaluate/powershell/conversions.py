"""Casts, and tests of a value's type."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known
from safeshell.evaluate.powershell.values import (
    Item,
    Mutable,
    as_value,
    integer_of,
    is_opaque,
    like,
    number_of,
    text_of,
    truth,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value

INTEGERS = ("int", "long", "int16", "int32", "int64", "byte", "uint32", "uint64")
LAST_CHARACTER = 0xD7FF


def short_name(name: str) -> str:
    """A type's name in lower case, without its namespace, which `using namespace` lets people leave out."""
    plain, bracket, parameters = name.lower().partition("[")
    return plain.rpartition(".")[2] + ("[]" if bracket and parameters == "]" else "")


def convert(ps: Session, type_name: str, value: Value) -> Value:
    """A value of a type that we don't know stays as it is."""
    name = short_name(type_name)
    if name == "void":
        return None
    if name == "char[]" and isinstance(value, str) and is_known(value):
        return tuple(value)
    if name.endswith("[]") or name == "array":
        items = ps.enumerated(value)
        return like(items, [convert(ps, name.removesuffix("[]"), one) for one in items]) if name != "array" else items
    if name in ("list", "arraylist"):
        return ps.new("list", ps.enumerated(value))
    if name == "string":
        return text_of(ps.enumerated(value))
    if name in ("bool", "boolean", "switch"):
        return as_value(truth(value))
    if name in (*INTEGERS, "double", "float", "decimal"):
        number = integer_of(value) if name in INTEGERS else number_of(value)
        if number is not None:
            return number
        ps.may_throw()
        return vague("a number", text_of(value), NAME)
    if name == "char" and isinstance(value, int):
        return chr(value) if 0 < value <= LAST_CHARACTER else vague("a character")
    if name in ("pscustomobject", "psobject") and isinstance(value, Mutable):
        return ps.new("object", ps.content(value))
    if name in ("fileinfo", "directoryinfo") and not isinstance(value, Item):
        from safeshell.evaluate.powershell.dotnet_files import path_of  # lazy

        return ps.item(path_of(ps, value), name == "directoryinfo")
    if name in ("datetime", "version", "timespan", "xml") and isinstance(value, str):
        return vague(f"a {name}", value)
    return value


def is_of_type(value: Value, type_name: str) -> Truth:
    name = short_name(type_name)
    if is_opaque(value):
        return None
    if name in ("fileinfo", "directoryinfo"):
        return isinstance(value, Item) and value.is_folder == (name == "directoryinfo")
    if name == "string":
        return isinstance(value, str)
    return isinstance(value, tuple) if name == "array" else None
