"""Compares what the interpreter makes of a snippet with what the real language does.

A snippet only computes, and leaves its result in `x`. It may test `coin`, which the interpreter can't know and which
the real language is given both ways.
"""

import re

from safeshell.base.holes import is_known, pieces
from safeshell.host import Host
from safeshell.languages.interpreter.machine import Machine
from safeshell.languages.interpreter.values import Absent, Either, Unplaced, is_placed, tested_choices
from safeshell.world.call import Call
from safeshell.world.disk import Disk, Journal


def call_in(directory, stdin=None, wanted=True):
    disk = Disk(Host(str(directory), {"HOME": str(directory)}), Journal(), 0, 0)
    return Call("program", [], str(directory), disk, lambda exported: {}, stdin, wanted)


def worked_out(language, parse, code, directory):
    machine = Machine(language, parse, code, call_in(directory))
    machine.evaluate(parse(code))
    return machine.main["x"]


def admits(ours, real):
    """Whether the real value, as JSON gives it, is one that ours stands for."""
    if isinstance(ours, Either):
        return any(admits(choice, real) for choice in tested_choices(ours))
    if isinstance(ours, Absent):
        return real is None
    if isinstance(ours, str) and not is_known(ours):
        pattern = "".join(re.escape(part) if kind is None else ".*" for kind, part in pieces(ours))
        return bool(re.fullmatch(pattern, real if isinstance(real, str) else "", re.DOTALL))
    if isinstance(ours, list):
        return isinstance(real, list) and _admits_items(ours, real)
    if isinstance(ours, dict):
        is_open = not all(map(is_known, ours))
        known = [key for key in ours if is_known(key)]
        agrees = isinstance(real, dict) and all(admits(ours[key], real.get(key)) for key in known)
        return agrees and (is_open or set(real) <= set(known))
    return ours == real and isinstance(ours, bool) == isinstance(real, bool)


def _admits_items(ours, real):
    if is_placed(ours):
        return len(ours) == len(real) and all(map(admits, ours, real))
    if not isinstance(ours[0], Unplaced):
        return bool(real) and admits(ours[0], real[0]) and _admits_items(ours[1:], real[1:])
    items = [item.item if isinstance(item, Unplaced) else item for item in ours]
    sure = [item.item for item in ours if isinstance(item, Unplaced) and item.is_sure and is_known(str(item.item))]
    has_all_sure = all(any(admits(item, one) for one in real) for item in sure)
    return has_all_sure and all(any(admits(item, one) for item in items) for one in real)


def snippets(text):
    """One a line, with `¶` for a line break."""
    return [line.replace("¶", "\n") for line in text.strip().splitlines()]
