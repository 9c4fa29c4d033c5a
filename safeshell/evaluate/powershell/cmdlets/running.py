"""Cmdlets that run code or start programs."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, SOME_NUMBER, UNKNOWN, fill, is_known, labels, unknown
from safeshell.evaluate.children import REMOTE_HOME
from safeshell.evaluate.powershell.blocks import invoke
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.code import Job, apart, as_job, import_module, run_script, run_text
from safeshell.evaluate.powershell.commands import positional
from safeshell.evaluate.powershell.paths import inner_spelling, located, open_for_writing
from safeshell.evaluate.powershell.values import Block, Record, chained, text_of, vague
from safeshell.evaluate.state import CWD, ELSEWHERE, VARIABLE
from safeshell.world.effects import Place, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value
    from safeshell.evaluate.state import Outcome

CODE = """ScriptBlock|Command|Expression=0 FilePath|PSPath= ArgumentList|Args= InputObject= WorkingDirectory= Name=
    InitializationScript= ComputerName|Cn= Session= HostName= VMName= ContainerId= ConnectionUri= Credential= UserName=
    KeyFilePath= ThrottleLimit= AsJob NoNewScope"""
PROCESS = """FilePath|PSPath|Path=0 ArgumentList|Args=1 WorkingDirectory= Wait NoNewWindow|nnw PassThru Verb=
    RedirectStandardOutput|RSO= RedirectStandardError|RSE= RedirectStandardInput|RSI= Credential|RunAs= Environment=
    WindowStyle= LoadUserProfile UseNewEnvironment"""
REMOTES = ("computername", "hostname", "vmname", "containerid", "connectionuri", "session")
THIS_MACHINE = (".", "localhost", "127.0.0.1")


@cmdlet("invoke-expression", "Command=0")
def invoke_expression(ps: Session, use: Use) -> Value:
    for value in use.inputs if use.inputs is not None else [use.given.get("command")]:
        if not _is_set_up_code(ps, text_of(value)):
            ps.carry_on(run_text(ps, text_of(value)))
    return None


def _is_set_up_code(ps: Session, text: str) -> bool:
    """Whether it is just what a program printed, as in `fnm env | Invoke-Expression`: a tool setting itself up."""
    sources = labels(text, UNKNOWN)
    if not sources or fill(text, "", UNKNOWN).strip():
        return False
    return {call.name for call, _ in ps.trace.calls}.issuperset(sources)


def _run(ps: Session, use: Use, code: Value) -> Outcome:
    arguments = positional(use.values("argumentlist"))
    if "workingdirectory" in use.given:
        ps.put(CWD, located(ps, use.text("workingdirectory")))
    if isinstance(first := use.given.get("initializationscript"), Block):
        ps.carry_on(invoke(ps, first, is_dotted=True))
    if isinstance(code, Block):
        return invoke(ps, code, arguments, use.inputs, is_dotted=use.has("nonewscope") or use.name == "measure-command")
    if "filepath" in use.given or text_of(code).lower().endswith(".ps1"):
        return run_script(ps, use.text("filepath") or text_of(code), arguments, use.inputs)
    ps.record(Unread(text_of(code)))
    return ps.done(None)


@cmdlet("invoke-command measure-command", CODE)
def invoke_command(ps: Session, use: Use) -> Value:
    """The machine may also come first, by position."""
    code = use.given.get("scriptblock")
    machine = next((use.text(name) for name in REMOTES if name in use.given), "")
    if use.rest and not isinstance(code, Block):
        machine, code = text_of(code), use.rest[0]
    if use.name == "measure-command":
        ps.capture(lambda: _run(ps, use, code), is_only_shown=True)
        return SOME_NUMBER
    if not machine:
        ps.carry_on(_run(ps, use, code))
        return None

    def follow() -> Outcome:
        if machine.lower() not in THIS_MACHINE:
            ps.frame = ps.frame.but(place=Place(machine if is_known(machine) else "another machine"))
            ps.put(ELSEWHERE, True)
            ps.put(VARIABLE["HOME"], REMOTE_HOME)
        ps.put(CWD, REMOTE_HOME if ps.frame.place else ps.host.home)
        return _run(ps, use, code)

    return apart(ps, follow)


@cmdlet("start-job start-threadjob", CODE)
def start_job(ps: Session, use: Use) -> Value:
    return as_job(ps, lambda: _run(ps, use, use.given.get("scriptblock")))


@cmdlet("receive-job wait-job", "Job=0 Id= Name= Wait AutoRemoveJob Keep Timeout= Any")
def receive_job(ps: Session, use: Use) -> Value:
    jobs = use.objects("job")
    if use.name == "wait-job":
        return jobs
    return chained([job.output if isinstance(job, Job) else (unknown("a job's output"),) for job in jobs])


@cmdlet("start-process", PROCESS, changes=True)
def start_process(ps: Session, use: Use) -> Value:
    """The arguments are joined by blanks, with no quotes added, and the program splits them again."""
    from safeshell.evaluate.powershell.command_lines import start_with_line  # lazy

    program = inner_spelling(ps, use.text("filepath"))
    for name in ("redirectstandardoutput", "redirectstandarderror"):
        for write in open_for_writing(ps, use.text(name), appends=False) if name in use.given else ():
            write.text = None
    cwd = ps.state.choices(CWD)
    if "workingdirectory" in use.given:
        program = located(ps, program) if "/" in program else program
        ps.put(CWD, located(ps, use.text("workingdirectory")))
    if "://" not in program:  # That opens a browser.
        start_with_line(ps, program, use.text("argumentlist"), is_shown="redirectstandardoutput" not in use.given)
    ps.state = ps.state.with_choices(CWD, cwd)
    if not use.has("wait"):
        use.is_doubtful = True
        ps.trace.leaves_running = True
    return Record("process", vague("a process"), {"id": SOME_NUMBER}) if use.has("passthru") else None


@cmdlet("import-module", "Name=0 Force Global Prefix= Scope= DisableNameChecking PassThru ArgumentList= Function=")
def import_modules(ps: Session, use: Use) -> Value:
    for word in use.texts("name"):
        ps.carry_on(import_module(ps, word))
    return None


@cmdlet("add-type", "TypeDefinition=0 AssemblyName|AN= Path= Name= MemberDefinition= Namespace= Language=")
def add_type(ps: Session, use: Use) -> Value:
    """C# isn't read, so the types that it makes are like unknown programs."""
    if labels(code := use.text("typedefinition"), DOWNLOADED):
        ps.record(Unread(code))
    return None
