"""What a mode, as chmod takes it, turns on and off."""

from __future__ import annotations

RIGHTS = ("", "x", "w", "wx", "r", "rx", "rw", "rwx")  # by octal digit
SETUID = 4  # in the first of four digits


def granted(mode: str) -> set[str]:
    """What a mode turns on, as pairs such as "or" for others' reading; and, with "-" before them, what it turns off."""
    symbolic = _symbolic(mode) if mode.isdecimal() else mode
    return {pair for clause in symbolic.split(",") for pair in _granted_by_clause(clause)}


def _granted_by_clause(clause: str) -> set[str]:
    """A clause such as `ug+x-w` names classes of users, then the changes for them."""
    changes = clause.lstrip("ugoa")
    # With no class named, the usual umask keeps writing to the owner.
    by_umask = "u" if "w" in changes and "r" not in changes else "ugo"
    classes = clause.removesuffix(changes).replace("a", "ugo") or by_umask
    found = set()
    for change in changes.replace("+", " +").replace("-", " -").replace("=", " =").split():
        operator = change[0]
        rights = change[1:]
        sign = "-" if operator == "-" else ""
        found |= {sign + who + right for who in classes for right in rights}
        if operator == "=" and not rights.strip("rwxXst"):  # What `g=u` leaves out, we can't tell.
            found |= {"-" + who + right for who in classes for right in "rwx" if right not in rights.lower()}
    return found


def _symbolic(number: str) -> str:
    """`640` as `u=rw,g=r,o=`. chmod refuses the digits 8 and 9, so what we make of those doesn't matter."""
    special, user, group, others = [int(digit) % len(RIGHTS) for digit in number[-4:].zfill(4)]
    setuid = "s" if special & SETUID else ""
    return f"u={RIGHTS[user]}{setuid},g={RIGHTS[group]},o={RIGHTS[others]}"
