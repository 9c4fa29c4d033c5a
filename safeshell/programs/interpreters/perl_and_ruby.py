"""The command lines of Perl and Ruby, which can put a loop over the input around the code."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.interpreters import file_of, readings, script
from safeshell.programs.interpreters.options import PERL, RUBY
from safeshell.world.effects import Code, Copy, Run, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


# What -0 and its digits make a record, as Perl code.
RECORDS = {"0777": '[join("", <>)]', "0": 'split("\\0", join("", <>))', "00": 'split("\\n\\n", join("", <>))'}


@program("perl", style="raw")
def perl(call: Call) -> Effects:
    for reading in readings(call.sub(call.args, PERL, "ordered")):
        yield from _perl(reading)


def _perl(call: Call) -> Effects:
    if call.has("-c", "-v", "-V", "-h"):
        return
    # Perl puts `use` before the value of -M, whatever that holds.
    preamble = "".join([f"use {module};\n" for module in call.values("-M") if ";" in module])
    code = "\n".join(call.values("-e"))
    if code and call.has("-n", "-p", "-a", "-F"):
        code = _for_each_record(call, code + ("\n;print" if call.has("-p") else "\n;"))
    if preamble and not code:
        yield Code().of("perl", preamble)
    yield from _run(call, "perl", code and preamble + code)


def _for_each_record(call: Call, code: str) -> str:
    if call.has("-a", "-F"):
        separator = call.value("-F").strip("/")
        code = f"@F = split('{separator}', $_);{code}"
    if call.has("-l"):
        code = 'chomp($_); $\\ = "\\n";' + code
    digits = "0777" if call.has("-g") else "".join([name[1:] for name, _ in call.given if name[1:].isdecimal()])
    return f"for ({RECORDS[digits]}) {{ {code} }}" if digits in RECORDS else f"while (<>) {{ {code} }}"


@program("ruby", style="raw")
def ruby(call: Call) -> Effects:
    options = call.sub(call.args, RUBY, "ordered")
    for folder in options.values("-C"):
        call.cwd = options.cwd = call.path(folder)
    for reading in readings(options):
        yield from _ruby(reading)


def _ruby(call: Call) -> Effects:
    code = "\n".join(call.values("-e"))
    reads_no_input = call.has("-v", "--verbose") and not code and not call.operands
    if call.has("-c", "-h", "--version", "--copyright") or reads_no_input:
        return
    for library in call.values("-r"):
        if library.startswith((".", "/")):  # Any other is installed.
            yield Code().of("ruby", path=file_of(call, "ruby", library))
    if code and call.has("-n", "-p", "-a"):
        code += "\n;print" if call.has("-p") else "\n;"
        code = f"records.each {{ {code} }}"
    yield from _run(call, "ruby", code)


def _run(call: Call, language: str, code: str) -> Effects:
    """Runs the code, or else the script, and edits the files in place if -i says so."""
    files = call.operands if code else call.operands[1:]
    if code:
        yield Code(files, capture=call.has("-i")).of(language, code)
    elif call.has("-S") and call.operands and not call.kind(call.operand(0)):  # It is looked for on the PATH.
        yield Run(call.operands)
    else:
        yield from script(call, language, call.operands)
    if call.has("-i"):
        for word in files:
            if backup_suffix := call.value("-i"):
                yield Copy(word, word + backup_suffix)
            yield Write(word, None, "edit")
