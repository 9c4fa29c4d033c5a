"""A call of a tool as words, and what those say that it does."""

from __future__ import annotations

from safeshell.base.holes import without_holes
from safeshell.known import tool_words as known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Literal

    Reader = Literal[
        "commands",
        "files",
        "kills",
        "outputs",
        "posts",
        "repositories",
        "resources",
        "skills",
        "statements",
        "typed",
        "worktrees",
    ]

LONGEST_NAME = 200  # characters that are read of a name


def words_of(name: str) -> list[str]:
    """`dropDatabase`, `drop-database` and `DROP_DATABASE` have the same words."""
    name = name[:LONGEST_NAME]
    letters = []
    for last, letter in zip(" " + name, name, strict=False):
        if letter.isupper() and last.islower():
            letters.append(" ")
        letters.append(letter.lower() if letter.isalnum() else " ")
    return "".join(letters).split()


def _own_words(name: str) -> list[str]:
    """Without the server's. Where nothing marks the end of those, only the first can be left out."""
    if name.startswith("mcp__"):
        return words_of(name.removeprefix("mcp__").split("__", 1)[-1])
    if name.startswith("MCP:"):
        return words_of(name.removeprefix("MCP:"))
    first, *rest = name.removeprefix("mcp_").replace("-", "_").split("_")
    after_server = words_of(" ".join(rest))
    may_be_the_verb = first in known.VERBS and known.VERBS.isdisjoint(after_server)
    return after_server if after_server and not may_be_the_verb else words_of(first) + after_server


def _by_plain_names(arguments: object) -> dict[str, object]:
    if not isinstance(arguments, dict):
        return {}
    return {"".join(words_of(str(key))): value for key, value in arguments.items() if value is not None}


class Use:
    """`arguments` are by their names in lower case, without `_` or `-`. Their values may have any shape."""

    def __init__(self, name: str, arguments: Mapping[str, object]) -> None:
        self.name = without_holes(name[:LONGEST_NAME])
        self.arguments = _by_plain_names(dict(arguments))
        self.words = _own_words(name)
        if known.VERBS.isdisjoint(self.words):  # as in `manage_database {action: "delete"}`
            self.words += words_of(self.text(*known.ACTION_KEYS))
        verbs = [word for word in self.words if word in known.VERBS]
        firm_verbs = [word for word in verbs if word not in known.ALSO_NOUNS]
        self.verb = next(iter(firm_verbs or verbs), "")

    def unwrapped(self) -> Use:
        """Some tools take all their arguments as one. A gateway's also takes the name of the tool to call."""
        key = next((key for key in known.WRAPPER_KEYS if isinstance(self.arguments.get(key), dict)), "")
        inner = _by_plain_names(self.arguments.get(key))
        if key and self.verb in known.RUNNING and (name := self.text("toolname", "tool", "name")):
            return Use(f"MCP:{name}", inner)
        return Use(self.name, inner) if key and len(self.arguments) == 1 else self

    def says(self, *words: str) -> bool:
        return any(word in self.words for word in words)

    def has(self, *keys: str) -> bool:
        return any(self.arguments.get(key) not in (None, "", [], {}) for key in keys)

    def is_set(self, *keys: str) -> bool:
        return any(self.arguments.get(key) in (True, "true") for key in keys)

    def texts(self, *keys: str) -> list[str]:
        """The strings and numbers under these keys, also in a list, or under the same keys in its items."""
        found = []
        for value in [self.arguments.get(key) for key in keys]:
            for item in value if isinstance(value, list) else [value]:
                inner = [one for key, one in _by_plain_names(item).items() if key in keys] or [item]
                found += [without_holes(str(one)) for one in inner if type(one) in (str, int, float)]
        return found

    def text(self, *keys: str) -> str:
        return next(filter(None, self.texts(*keys)), "")

    def parts(self, key: str) -> list[Use]:
        """The objects in a list, each as a call of its own."""
        items = self.arguments.get(key)
        return [Use(self.name, item) for item in items if isinstance(item, dict)] if isinstance(items, list) else []

    @property
    def subject(self) -> str:
        """What the verb acts on, in the singular: `delete_project_label` is about a label, `pods_delete` a pod."""
        if not self.verb:
            return ""
        position = self.words.index(self.verb)
        after = self.words[position + 1 :]
        end = next((index for index, word in enumerate(after) if word in known.AFTER_SUBJECT), len(after))
        noun = "".join((after[:end] or self.words[:position])[-1:])
        return known.SINGULARS.get(noun) or noun.removesuffix("s")


def reader_of(use: Use) -> Reader | None:
    if use.name in known.LOOKALIKES or use.is_set(*known.REHEARSAL_KEYS) or use.has(*known.THROWAWAY_KEYS):
        return None
    if use.name == "ExitWorktree":
        return "worktrees"
    if use.name == "Skill":
        return "skills"
    if use.words[-2:] in known.GIT_TOOLS:
        return "repositories"
    if _runs_sql(use):
        return "statements"
    if use.has(*known.TYPED_KEYS) and use.says(*known.TERMINAL_WORDS) and use.verb not in known.LOOKING:
        return "typed"
    if _runs_commands(use):
        return "commands"
    if use.verb in known.KILLING and (use.has(*known.PID_KEYS) or use.says("process")):
        return "kills"
    if use.verb in known.ON_FILES and use.has(*known.PATH_KEYS, *known.SOURCE_KEYS) and _is_on_files(use):
        return "files"
    if use.verb in known.DESTROYING or (use.verb == "update" and use.says("many")):
        return "resources"
    if output_of(use):
        return "outputs"
    if use.says(*known.POSTING) and use.has(*known.POSTED_KEYS) and not use.says(*known.BROWSER_WORDS):
        return None if use.verb in known.LOOKING or use.subject in ("secret", "variable") else "posts"
    return None


def output_of(use: Use) -> str:
    """The path to which a tool saves its result, or ""."""
    captures = use.says(*known.CAPTURE_WORDS) and use.verb not in known.LOOKING - known.WRITING
    if captures and use.verb != "restore" and not use.has(*known.SERVICE_KEYS):
        return use.text(*known.OUTPUT_KEYS, *known.PATH_KEYS)
    if use.says("download"):
        return use.text(*known.OUTPUT_KEYS, "localpath", *known.DESTINATION_KEYS)
    return use.text(*known.OUTPUT_KEYS)


def _runs_sql(use: Use) -> bool:
    if use.verb in known.ABOUT_CODE and not (use.verb == "explain" and use.is_set("analyze")):
        return False
    is_named_so = use.words[-1:] == ["sql"] or (use.says(*known.SQL_WORDS) and not use.says(*known.PROSE_WORDS))
    return use.has(*known.SQL_KEYS) or (is_named_so and use.has(*known.QUERY_KEYS))


def _runs_commands(use: Use) -> bool:
    if use.says("kubectl") and use.verb not in known.ABOUT_CODE:
        return True
    if use.has(*known.CODE_KEYS) and use.says(*known.RUNNING, *known.KERNEL_WORDS) and use.verb not in known.LOOKING:
        return True
    is_named_so = use.verb in known.RUNNING or (not use.verb and use.says(*known.SHELL_WORDS, *known.PROGRAMS))
    return is_named_so and use.has(*known.COMMAND_KEYS, *known.ARGUMENT_KEYS, *known.CODE_KEYS)


def _is_on_files(use: Use) -> bool:
    """A path on a service, such as GitHub, is no file of this machine's. What is uploaded to one is."""
    if use.verb == "upload":
        return not use.has(*known.CONTENT_KEYS)
    if use.has(*known.SERVICE_KEYS):
        return False
    if use.verb == "get":
        return use.says("file") and use.says("text", "content", "contents")
    return use.says(*known.FILE_WORDS) or use.words[-1] == use.verb
