"""The form of a record in `clients.py`: what there is to know about a coding agent."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal

    from safeshell.base.verdict import Verdict

    Json = dict[str, object]
    Scope = Literal["user", "project", "local", "managed"]
    Tool = Literal["Bash", "PowerShell", "Monitor", "Read", "Grep", "Write", "Edit", "NotebookEdit", "Patch"]
    EventField = Literal["tool_name", "tool_input", "tool_use_id", "session_id", "prompt_id", "prompt", "cwd"]
    RawOutput = Literal["never", "on failure", "always"]
    Moment = Literal["after", "prompt"]  # after a call, or when the user speaks
    Argument = Literal[
        "command",
        "cwd",
        "file_path",
        "path",
        "notebook_path",
        "content",
        "old_string",
        "new_string",
        "replace_all",
        "glob",
    ]

TIMEOUT = 30  # seconds that a client is told to wait for the hook
NAME = "safeshell"  # of our entry, plugin and server, wherever a client wants one
DECISION = "<decision>"  # In the form of a reply, these two mark what is filled in.
REASON = "<reason>"


class Folder:
    """Where a client keeps the user's files: at `usual` in the home, or else at `below` in what `variable` names."""

    def __init__(self, usual: str, variable: str = "", below: str = "") -> None:
        self.usual = usual
        self.variable = variable
        self.below = below

    def path(self, home: str, moved_to: str = "") -> str:
        path = f"{moved_to}/{self.below}" if moved_to else f"{home}/{self.usual}"
        return path.rstrip("/")


class Replacement:
    """How the reply after a call replaces its output: at REASON as text, or at DECISION in its own shape."""

    def __init__(self, reply: Json, fields: Sequence[str] = ("tool_response",), texts: Sequence[str] = ()) -> None:
        self.reply = reply
        self.fields = fields  # of the event, one of which holds the output
        self.texts = texts  # the keys that lead to the model's text in it
        self.may_be_json = not texts  # The resident server is given a shape as text.


class Later:
    """An event that we listen to besides the one before a call. It can tell, but it stops nothing."""

    def __init__(self, name: str, moment: Moment, reply: Json, replacement: Replacement | None = None) -> None:
        self.name = name
        self.moment = moment
        self.reply = reply  # the form that tells both the user and the model, with REASON at any depth
        self.replacement = replacement


class Search:
    """How a client's search tool differs from Claude Code's Grep."""

    def __init__(self, arguments: Mapping[str, Argument], *, shows_lines: bool) -> None:
        self.arguments = arguments
        self.shows_lines = shows_lines  # unless it is told otherwise


class Protocol:
    """How a client words an event and a reply. Our own names for things are Claude Code's."""

    def __init__(
        self,
        *,
        reply: Json,
        tools: Mapping[str, Tool],
        other_tools: Sequence[str] = (),
        fields: Mapping[str, EventField] | None = None,
        arguments: Mapping[str, Argument] | None = None,
        search: Search | None = None,
        decisions: Mapping[Verdict, object] | None = None,
        asks: bool = False,
        approves: bool = False,
        rewrite: Json | None = None,
        notice: str = "systemMessage",
        notice_line: Json | None = None,
        needs_reply: bool = False,
        drops_errors: bool = False,
        starts_in_project: bool = False,
        runs_powershell: bool = True,
        types_unseen: bool = False,
        has_call_ids: bool = True,
        context: Json | None = None,
        later: Sequence[Later] = (),
        fails_by_status: bool = False,  # whether it takes a status other than 0 for the tool's failure
        own_prompts: tuple[str, ...] = (),
        detaching: Json | None = None,
        task_field: str = "",
    ) -> None:
        # Its events.
        self.tools = tools  # its names for ours. "" if the event names none, and holds the arguments.
        self.other_tools = other_tools  # patterns for the rest that we want to see, such as those of MCP servers
        self.fields = fields or {}  # its names for an event's fields, where they differ from ours
        self.arguments = arguments or {}  # the same for its tools' arguments
        self.search = search or Search({}, shows_lines=False)
        self.starts_in_project = starts_in_project  # whether only the hook's own directory says where the project is
        self.types_unseen = types_unseen  # whether the model can type into a running command, with no event for that
        self.runs_powershell = runs_powershell  # whether on Windows its "Bash" is really PowerShell
        self.has_call_ids = has_call_ids  # False if the events before and after a call don't share an id
        self.later = {event.name: event for event in later}
        self.replaces_output = any(event.replacement for event in later)
        # When a command's output reaches the model as it is. A failed tool's can't be replaced.
        self.raw_output: RawOutput = "always"
        if self.replaces_output:
            self.raw_output = "on failure" if fails_by_status else "never"
        self.own_prompts = own_prompts  # how the prompts start that the client sends in the user's place
        self.detaching = detaching or {}  # the arguments, each with its value, that leave a call in the background
        self.task_field = task_field  # or else the field of a call's response that says that it was left there
        # Our replies.
        self.reply = reply  # its form, with DECISION and REASON at any depth
        self.decisions = decisions or {}  # its words for our decisions, where they differ
        self.asks = asks  # whether it honours "ask". If not, an ask becomes a refusal.
        self.approves = approves  # whether it honours "allow"
        self.rewrite = rewrite  # the form that gives Read or Grep a new input, at DECISION, if it may read our copy
        self.notice = notice  # the field of a reply that the user is shown
        self.notice_line = notice_line  # or else the form of a line of its own that the user is shown
        self.context = context or {}  # the form of a reply before a call that tells the model, and decides nothing
        self.needs_reply = needs_reply  # whether it takes silence for a failure
        self.drops_errors = drops_errors  # whether it hides what a failed hook wrote to standard error


class Entry:
    """The hook as an item of the list at `hooks.EVENT` in a JSON file."""

    def __init__(
        self,
        event: str,
        fields: Json,
        *,
        command_field: str = "command",
        windows_field: str = "",
        takes_args: bool = False,
        matcher: str = "",
        header: Json | None = None,
    ) -> None:
        self.event = event
        self.fields = fields  # besides the command
        self.command_field = command_field
        self.windows_field = windows_field or command_field  # where it looks for the command on Windows
        self.takes_args = takes_args  # whether with `args` it runs the command with no shell
        self.matcher = matcher  # If there is one, entries stand in groups under it. `{tools}` becomes `a|b|c`.
        self.header = header or {}  # what the file must have beside `hooks`


class Script:
    """The hook as a whole file of our own, made from a template in `safeshell/install`."""

    def __init__(self, template: str, earlier: Sequence[str] = ()) -> None:
        self.template = template
        self.earlier = earlier  # the SHA-256 of each released script, without its command


class Managed:
    """Where a client takes a hook for every user of the machine. Files are named from the folder."""

    def __init__(
        self,
        folder: str,
        file: str,
        *,
        mac_folder: str = "",
        windows_folder: str = "",
        lock: str = "",
        lock_file: str = "",
        listing: str = "",
        withstands: Sequence[str] = (),
        only_setting: str = "",
        needs_root: bool = False,
    ) -> None:
        self.folder = folder
        self.mac_folder = mac_folder or folder
        self.windows_folder = windows_folder  # only to be examined: we install nothing there
        self.file = file
        self.has_drop_ins = "/" in file  # whether it reads every JSON file beside ours
        self.lock = lock  # a dotted key that, set to true, keeps users from turning hooks off
        self.lock_file = lock_file  # the TOML file for that, unless it goes beside the hook
        self.listing = listing  # the JSON file whose `plugin` list must name a script
        self.withstands = withstands  # the switches by which a user or a project can't turn this hook off
        self.only_setting = only_setting  # the switch that turns off all hooks but the managed ones
        self.needs_root = needs_root  # whether it reads only files that root alone can change

    def holds(self, path: str) -> bool:
        """On macOS, /etc is a link into /private."""
        return path.removeprefix("/private").startswith((f"{self.folder}/", f"{self.mac_folder}/"))


class Switches:
    """What makes a client skip the hook although it is registered. The doctor reports these, and policy stops them."""

    def __init__(
        self,
        *,
        settings: Mapping[str, bool | str] | None = None,
        variables: Sequence[str] = (),
        project_variables: Sequence[str] = (),
        moving_variables: Sequence[str] = (),
        wrappers: Sequence[str] = (),
        arguments: Sequence[str] = (),
        setting_types: Mapping[type, str] | None = None,
        entry_types: Mapping[str, str] | None = None,
        trust: str = "",
    ) -> None:
        self.settings = settings or {}  # dotted keys, each with the value or the list item that turns the hook off
        self.variables = (*variables, *project_variables)  # that turn hooks off when set
        self.project_variables = project_variables  # those of them that turn off only a project's
        self.moving_variables = moving_variables  # that put another file in the place of the machine's settings
        self.wrappers = wrappers  # variables that name a program to run hooks through
        self.arguments = arguments  # that start it without hooks, as rows of `programs.tables` less the name
        self.setting_types = setting_types or {}  # It drops a file in which one of these settings has another type,
        self.entry_types = entry_types or {}  # or in which an entry lacks the field that its type needs.
        self.trust = trust  # the dotted key of the table that says which entries the user trusts and has left on


class Servers:
    """The files that list a client's MCP servers, which the resident guard is one of."""

    def __init__(self, folder: Folder, user_file: str, project_file: str) -> None:
        self.folder = folder
        self.user_file = user_file
        self.project_file = project_file


class Client:
    """A coding agent. The user's files are named from `folder`, and the others from the project's root."""

    def __init__(
        self,
        name: str,
        title: str,
        *,
        folder: Folder,
        files: Mapping[Scope, str],
        hook: Entry | Script,
        protocol: Protocol,
        other_hooks: Sequence[tuple[Entry, Protocol]] = (),
        after_install: str = "",
        runs_on_windows: bool = True,
        switches: Switches | None = None,
        other_user_files: Sequence[str] = (),
        other_project_files: Sequence[str] = (),
        managed_files: Sequence[str] = (),
        server_file: str = "",
        managed: Managed | None = None,
        core_tools: Sequence[str] = (),
        programs: Sequence[str] = (),
        package: str = "",
        session_variable: str = "",
        notes: Sequence[str] = (),
        credentials: Sequence[str] = (),
        token_commands: Sequence[str] = (),
        project_variable: str = "",
        env_setting: str = "",
        env_files: Sequence[str] = (),
        directories_setting: str = "",
        plugin_folders: Sequence[str] = (),
        servers: Servers | None = None,
        as_claude: Mapping[str, Protocol] | None = None,
    ) -> None:
        self.name = name  # as in `--agent NAME`
        self.title = title
        self.folder = folder
        self.files = files  # where the hook goes, in each scope that it has
        self.hook = hook
        self.protocol = protocol
        self.other_hooks = other_hooks  # for a client with several events before a call, which name themselves
        self.after_install = after_install  # what the user still has to do
        self.runs_on_windows = runs_on_windows  # False if we don't know how it runs a hook there
        self.switches = switches or Switches()
        self.other_user_files = other_user_files  # These three can also hold a switch, in JSON or TOML.
        self.other_project_files = other_project_files
        self.managed_files = managed_files  # absolute
        self.server_file = server_file  # its copy of an organisation's settings, in `folder`
        self.managed = managed
        self.core_tools = core_tools  # those that an entry of any version covers, where it lists them
        self.programs = programs  # the names that it runs under
        self.package = package  # on npm
        self.session_variable = session_variable  # has the id of the session, in all that it starts
        self.notes = notes  # what it may rewrite in `folder`: a file, or a folder ending in `/`. `*` is any one name.
        self.credentials = credentials  # how the paths of the files with its login end
        self.token_commands = token_commands  # its subcommands that print a secret
        self.project_variable = project_variable  # tells hooks where it was started
        self.env_setting = env_setting  # the setting that gives variables to hooks
        self.env_files = env_files  # a project's dotenv files, whose variables it passes on to hooks
        self.directories_setting = directories_setting  # the dotted key that adds directories to the project
        self.plugin_folders = plugin_folders  # where it keeps our plugin, in `folder`
        self.servers = servers
        self.as_claude = as_claude or {}  # If it runs Claude Code's hooks: a field that gives it away, and its protocol

    @property
    def project_files(self) -> list[str]:
        """Those where the hook can go, the one that counts most last."""
        return [file for scope, file in self.files.items() if scope != "user"]


def setting_at(settings: object, key: str) -> object:
    """The value at a dotted key, or None."""
    for name in key.split("."):
        settings = settings.get(name) if isinstance(settings, dict) else None
    return settings
