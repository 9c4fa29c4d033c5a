"""The words by which tools, and their arguments, say what they do. Keys are in lower case, without `_` or `-`."""

from __future__ import annotations

# Built-in tools that only sound like others: Copilot's SQL is for its session's scratch databases.
LOOKALIKES = ("sql", "session_store_sql", "SlashCommand")
GIT_TOOLS = (["git", "reset"], ["git", "clean"], ["git", "push"])  # by the last words of their names

# Verbs. The first in a tool's name says what it does.
ABOUT_CODE = frozenset(
    "search explain format validate lint check analyze parse generate suggest translate preview save help".split()
)
LOOKING = ABOUT_CODE | frozenset("get list find fetch describe show read view count estimate".split())
RUNNING = frozenset("run exec execute start call spawn invoke launch".split())
KILLING = frozenset("kill terminate stop".split())
READING = frozenset("read view cat get".split())
WRITING = frozenset("write create save overwrite append".split())
EDITING = frozenset("edit replace insert modify update patch".split())
DELETING = frozenset("delete remove rm rmdir unlink".split())
ON_FILES = READING | WRITING | EDITING | DELETING | {"move", "rename", "copy", "upload"}
CLEARING = frozenset("reset clear flush empty".split())  # These destroy only what holds data.
DESTROYING = (
    DELETING
    | CLEARING
    | frozenset("drop destroy purge wipe truncate terminate uninstall prune teardown flushall flushdb".split())
)
VERBS = LOOKING | RUNNING | KILLING | ON_FILES | DESTROYING | {"add", "cancel", "undo", "restore", "interact", "send"}
POSTING = frozenset("push commit publish post send reply comment create add update edit write upload append".split())
ALSO_NOUNS = (
    "search",
    "fetch",
    "run",
    "preview",
    "check",
    "launch",
)  # as in a server's name; another verb outranks them

# Other words of a name.
AFTER_SUBJECT = frozenset("from by in for with on to and or tool permanently".split())
SINGULARS = {"repositories": "repository", "branches": "branch", "indexes": "index", "indices": "index"}
SHELL_WORDS = ("shell", "bash", "sh", "zsh", "terminal", "command", "commands", "cmd", "cli", "ssh")
KERNEL_WORDS = ("repl", "eval", "interpreter", "kernel")
BROWSER_WORDS = ("browser", "page", "playwright", "puppeteer", "keys")  # What these run or type stays in a page.
CAPTURE_WORDS = ("screenshot", "snapshot", "screencast", "trace", "capture")  # The path of such a tool is its output.
TERMINAL_WORDS = ("process", "terminal", "bash", "shell", "stdin", "repl")
PROGRAMS = ("kubectl", "helm", "aws", "gcloud", "az", "docker", "gh", "git", "terraform", "terragrunt")
SQL_WORDS = tuple(
    """sql query queries migration statement execute transaction table ddl dml db database mysql postgres psql pg
    sqlite""".split()
)
PROSE_WORDS = tuple(
    """docs doc documentation documents knowledge memory memories notes wiki web issues logs graph graphql rag find
    ask""".split()
)
FILE_WORDS = tuple(
    "file files directory directories dir folder path block lines line symbol content regex editor pdf".split()
)

# Arguments.
WRAPPER_KEYS = ("arguments", "args", "params", "parameters", "input", "request")
ACTION_KEYS = ("action", "operation", "operationname", "method")
REHEARSAL_KEYS = ("dryrun",)
THROWAWAY_KEYS = ("sandboxid",)
SQL_KEYS = ("sql", "sqls", "sqlquery", "sqlstatement", "sqlstatements", "sqlscript", "migrationsql", "ddl")
QUERY_KEYS = ("query", "queries", "statement", "statements")
LINES_KEYS = ("commands", "clicommand", "clicommands")  # A list there has a command line in each item.
COMMAND_KEYS = ("command", "cmd", "commandline", "cmdstring", "shellcommand", "argv", *LINES_KEYS)
ARGUMENT_KEYS = ("args", "arguments")
CODE_KEYS = ("code", "script", "cellsource")
TYPED_KEYS = ("input", "chars")
PID_KEYS = ("pid", "pids", "processid")
PATH_KEYS = tuple(
    """path paths filepath filepaths file files filename relativepath absolutepath pathinproject targetfile localpath
    notebookpath directory dirpath directorypath""".split()
)
OUTPUT_KEYS = tuple(
    "outputpath outputfile outputfilepath outputfilename outfile outpath savepath saveto saveas downloadpath".split()
)
POSTED_KEYS = tuple("content contents files body text message comment description title".split())
SOURCE_KEYS = ("source", "src", "sourcepath", "from", "oldpath")
DESTINATION_KEYS = ("destination", "dest", "dst", "destinationpath", "to", "newpath", "target", "targetpath")
CONTENT_KEYS = ("content", "contents", "text", "filetext", "data")
SERVICE_KEYS = tuple(
    """owner repo repository repositoryid projectid branch bucket bucketname driveid siteid fileid url vault
    remotepath""".split()
)
