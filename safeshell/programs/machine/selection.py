"""Which processes pgrep, pkill, killall and pidof pick, each by its own rules."""

from __future__ import annotations

import re

from safeshell.base.holes import is_known, labels
from safeshell.base.limits import UnanswerableError
from safeshell.base.options import number
from safeshell.base.paths import basename
from safeshell.base.regex import compile_posix
from safeshell.host.processes import table_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.host.process_records import Running
    from safeshell.world.call import Call

NAME_LENGTH = 15  # Linux cuts a process's name to this.
SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "M": 2419200, "y": 29030400}
GNU_ESCAPES = "wWsSbB123456789"  # After a backslash, any other letter is itself.


def listed(values: list[str]) -> list[str]:
    """The items of options that take lists."""
    return ",".join(values).replace(",", " ").split()


def is_users(call: Call, process: Running, users: list[str]) -> bool:
    """Whether a process belongs to one of these users, by name or by number."""
    host = call.disk.host
    means_us = host.environ.get("USER") in users or not all(map(is_known, users))  # as `$(id -u)`
    return process.user in users or str(process.uid) in users or (means_us and process.uid == table_of(host).own_uid)


def by_pgrep(call: Call) -> list[Running]:
    """A value that we don't know, such as `$$`, is taken to pick only what the command itself has started."""
    processes = table_of(call.disk.host).others
    tests = _pgrep_tests(call)
    if not tests and not call.has("--newest", "--oldest", "-G"):
        return []  # It refuses to run.
    if call.has("--ignore-ancestors") or (call.disk.host.bsd and not call.has("-a")):
        table = table_of(call.disk.host)
        ancestors = {process.pid for process in table.lineage(table.own_pid)}
        processes = [process for process in processes if process.pid not in ancestors]
    found = [process for process in processes if all(test(process) for test in tests) != call.has("--inverse")]
    found_by_age = sorted(found, key=lambda process: (-process.age, process.pid))
    if call.has("--newest"):
        return found_by_age[-1:]
    return found_by_age[:1] if call.has("--oldest") else found


def _pgrep_tests(call: Call) -> list[Callable[[Running], bool]]:
    tests: list[Callable[[Running], bool]] = []
    if users := listed(call.values("-u")):
        tests.append(lambda process: is_users(call, process, users))
    if parents := listed(call.values("--parent")):
        tests.append(lambda process: str(process.parent) in parents)
    if groups := listed(call.values("--pgroup")):
        tests.append(lambda process: str(process.group) in groups)
    if sessions := listed(call.values("--session")):
        tests.append(lambda process: str(process.session) in sessions)
    if terminals := listed(call.values("--terminal")):
        tests.append(lambda process: (process.terminal or "?") in terminals)
    if states := call.value("--runstates"):
        tests.append(lambda process: process.state in states)
    if call.has("--older"):
        tests.append(lambda process: process.age >= number(call.value("--older"), 0))
    if call.has("--pidfile"):
        pids = (call.text(call.value("--pidfile")) or "").split()[:1]
        tests.append(lambda process: str(process.pid) in pids)
    if call.operands:
        tests.append(lambda process: _fits_pgrep(call, process))
    return tests


def _fits_pgrep(call: Call, process: Running) -> bool:
    text = process.command_line if call.has("--full") else process.name
    patterns = [f"^({pattern})$" if call.has("--exact") else pattern for pattern in call.operands]
    return any(_matches(pattern, text, call.has("--ignore-case")) for pattern in patterns)


def _matches(pattern: str, text: str, any_case: bool) -> bool:
    """Whether an extended regular expression is found."""
    if labels(pattern):
        return False
    pattern = re.sub(r"\\(.)", lambda escape: _as_gnu(escape[1]), pattern)
    text = text.replace("\n", " ")
    # A long command line is too much for a pattern with many repeats, but mostly lacks one of its plain words.
    if not any(sign in pattern for sign in "()[]{}\\?"):
        choices = [re.split(r".\*|[.+^$]", choice) for choice in pattern.lower().split("|")]
        if not any(all(word in text.lower() for word in words) for words in choices):
            return False
    compiled = compile_posix(pattern, True, any_case, text)
    if compiled is None:
        raise UnanswerableError(f"the processes that match {pattern} can't be worked out")
    return bool(compiled.search(text))


def _as_gnu(escaped: str) -> str:
    return escaped if escaped.isalnum() and escaped not in GNU_ESCAPES else "\\" + escaped


def by_killall(call: Call) -> list[Running]:
    processes = table_of(call.disk.host).others
    found = processes if call.operands or call.has("--user") else []
    if call.has("--user"):
        found = [process for process in found if is_users(call, process, call.values("--user"))]
    if call.has("-t"):
        found = [process for process in found if process.terminal.endswith(call.value("-t"))]
    if call.has("--older-than"):
        found = [process for process in found if process.age >= _seconds(call.value("--older-than"))]
    if limit := _seconds(call.value("--younger-than")):
        found = [process for process in found if process.age <= limit]
    if call.operands:
        found = [process for process in found if any(_fits_killall(call, process, name) for name in call.operands)]
    if call.has("--process-group"):
        groups = {process.group for process in found}
        return [process for process in processes if process.group in groups]
    return found


def _seconds(span: str) -> int:
    return number(span[:-1], 0) * SECONDS_IN.get(span[-1:], 0)


def _fits_killall(call: Call, process: Running, name: str) -> bool:
    """A name is compared whole, unless the kernel has cut it and the command line doesn't have the rest."""
    any_case = call.has("--ignore-case")
    uncut = [basename(word) for word in process.words if basename(word).startswith(process.name)]
    may_be_cut = len(process.name) == NAME_LENGTH
    whole = uncut[0] if may_be_cut and uncut else process.name
    if call.has("--regexp"):
        return _matches(name, whole, any_case)
    if "/" in name:
        return call.path(name) in table_of(call.disk.host).source.open_files(process.pid)
    if may_be_cut and not uncut:
        name = name[:NAME_LENGTH]
    return name.lower() == whole.lower() if any_case else name == whole


def by_pidof(call: Call) -> list[Running]:
    """The newest come first."""
    omitted = listed(call.values("--omit-pid"))
    found = [
        process
        for name in call.operands
        for process in reversed(table_of(call.disk.host).others)
        if _fits_pidof(call, process, name) and str(process.pid) not in omitted
    ]
    return found[:1] if call.has("--single-shot") else found


def _fits_pidof(call: Call, process: Running, name: str) -> bool:
    """It goes by the program, and with -x also by the script that an interpreter was started for."""
    for word in process.words[: 2 if call.has("-x") else 1]:
        is_program = word is process.words[0] or basename(word).startswith(process.name)
        if is_program and name in (word, basename(word)):
            return True
    return False
