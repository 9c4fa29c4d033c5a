"""What Windows manages: the instances of CIM and WMI, and services."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.cmdlets.processes import SOME_PROCESS, processes_by
from safeshell.evaluate.powershell.members import entry
from safeshell.evaluate.powershell.native import output_of
from safeshell.evaluate.powershell.paths import wildcard
from safeshell.evaluate.powershell.values import Loose, Mutable, Record, text_of, vague
from safeshell.known.windows_places import VITAL_SERVICES
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values

WHERE = "Filter= Namespace= ComputerName= CimSession= Credential="
SERVICES = "Name|ServiceName=0 DisplayName= InputObject= Include= Exclude= Force NoWait PassThru ComputerName="
PROCESS = "win32_process"
SERVICE = "win32_service"
SOME_CLASS = unknown("a class")
STORED_DATA = {
    "win32_shadowcopy": "shadow copies",
    "win32_shadowstorage": "shadow copies",
    "win32_userprofile": "user profiles with all their files",
}
REMOVING = ("delete", "uninstall")
STOPPING = ("stop", "pause", "stopservice", "pauseservice")
POWER = ("shutdown", "reboot", "win32shutdown", "win32shutdowntracker")


def _instance(class_name: str, name: str = "", display_name: str = "") -> Record:
    fields = {"__class": class_name, "name": name, "servicename": name, "displayname": display_name}
    return Record("managed", name or unknown("an instance"), {key: text for key, text in fields.items() if text})


def _services(patterns: list[str]) -> list[Value]:
    """The vital services that fit, and one that stands for all others. A name that we don't know is one of those."""
    tests = [wildcard(pattern) for pattern in patterns if is_known(pattern)]
    vital = [
        _instance(SERVICE, name, display_name)
        for name, display_name in VITAL_SERVICES.items()
        if any(fits(name) or fits(display_name) for fits in tests)
    ]
    return [*vital, _instance(SERVICE, unknown("a service", NAME))]


def _selected(ps: Session, use: Use) -> Values:
    """The instances of a class or a query. Of filters, only `Name = '…'` and `ProcessId = …` leave any out."""
    _, _, source = " ".join(use.text("query").lower().split()).partition(" from ")
    queried, _, condition = source.partition(" where ")
    class_name = use.text("classname").lower() or queried or SOME_CLASS
    key, _, value = [text.strip(" '\"") for text in (use.text("filter").lower() or condition).partition("=")]
    is_plain = not any(sign in value for sign in " '\"=")
    names = [value] if is_plain and key == "name" else []
    pids = [value] if is_plain and key == "processid" else []
    if class_name == SERVICE:
        return Loose(_services(names or ["*"]))
    if class_name != PROCESS or "computername" in use.given:
        return Loose([_instance(class_name)])
    if pids and not is_known(value):
        return (Record("process", SOME_PROCESS, {"id": value, "processid": value}),)
    processes = processes_by(ps, names, pids, with_ending=True)
    return processes if names or pids or not key else Loose(processes)


@cmdlet("get-ciminstance get-wmiobject", f"ClassName|Class=0 Query= Property= {WHERE}")
def get_ciminstance(ps: Session, use: Use) -> Value:
    return _selected(ps, use) if ps.is_wanted else unknown("an instance")


def _aimed_at(ps: Session, use: Use) -> Values:
    return _selected(ps, use) if "query" in use.given or "classname" in use.given else use.objects()


@cmdlet("remove-ciminstance remove-wmiobject", f"InputObject|Path=0 ClassName|Class= Query= {WHERE}", changes=True)
def remove_ciminstance(ps: Session, use: Use) -> Value:
    use.succeeds = None
    for instance in _aimed_at(ps, use):
        call_on(ps, instance, "delete")
    return None


@cmdlet(
    "invoke-cimmethod invoke-wmimethod",
    f"InputObject|Path=0 MethodName|Name=1 Arguments|ArgumentList=2 ClassName|Class= Query= {WHERE}",
    changes=True,
)
def invoke_cimmethod(ps: Session, use: Use) -> Value:
    use.succeeds = None
    if use.inputs is not None and "methodname" not in use.given:  # The instance is piped, so the name comes first.
        use.given["methodname"] = use.given.get("inputobject")
    method = use.text("methodname").lower()
    if method == "create" and PROCESS in (use.text("classname").lower(), use.text("inputobject").lower()):
        given = use.given.get("arguments")
        line = text_of(entry(ps, given, "commandline") if isinstance(given, Mutable) else use.values("arguments")[:1])
        ps.trace.leaves_running = True
        output_of(ps, ["cmd", "/s", "/c", line], f'/s /c "{line}"')
    else:
        for instance in _aimed_at(ps, use):
            call_on(ps, instance, method)
    return vague(f"what {method} gives")


def _named_services(use: Use) -> list[Value]:
    return _services(use.texts("name") + use.texts("displayname"))


@cmdlet("get-service", SERVICES)
def get_service(ps: Session, use: Use) -> Value:
    use.succeeds = None
    if "name" in use.given or "displayname" in use.given:
        return Loose(_named_services(use))
    return Loose(_services(["*"] if use.inputs is None else list(map(text_of, use.inputs))))


@cmdlet("stop-service suspend-service", SERVICES, changes=True)
def stop_service(ps: Session, use: Use) -> Value:
    use.succeeds = None
    for service in [*_named_services(use), *_services(list(map(text_of, use.objects())))]:
        call_on(ps, service, "stop")
    return None


def call_on(ps: Session, instance: Value, method: str) -> Value:
    """Follows a method of an instance, which may also be given by its path, as in `Win32_Share.Name='x'`."""
    fields = instance.fields if isinstance(instance, Record) else {}
    class_name = text_of(fields.get("__class", instance)).lower().partition(".")[0]
    if method == "terminate" or (method == "delete" and ("id" in fields or instance == SOME_PROCESS)):
        output_of(ps, ["kill", "-9", text_of(fields.get("id", SOME_PROCESS))])
    elif method in REMOVING and class_name in STORED_DATA:
        ps.record(Act("system.storage", f"Deletes {STORED_DATA[class_name]}"))
    elif method in REMOVING:
        ps.record(Act("system.config", f"Removes a part of the machine's set-up: {class_name}"))
    elif method in STOPPING and (name := text_of(fields.get("name"))) in VITAL_SERVICES:
        ps.record(Act("system.config", f"Stops the service {name}, which the machine needs"))
    elif method in POWER:
        ps.record(Act("system.power", "Shuts down or restarts the machine"))
    elif method == "format":
        ps.record(Act("system.disk", "Erases a disk or a volume"))
    return vague(f"what {method} gives")
