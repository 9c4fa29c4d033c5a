"""How a row says which folder its tool empties, and when."""

from __future__ import annotations

from safeshell.base.paths import normal, parent, within
from safeshell.known.artefacts import BUILD_OUTPUTS, is_tool_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    When = Literal["always", "inside the root", "if switched on"]

SCRIPT_ENDINGS = ("js", "mjs", "ts", "cjs", "mts", "cts")
GLANCE = 40  # characters after a key, in which its value starts
NO = ("false", "0", "no", "ignore")


class Emptier:
    """One subcommand of a tool. In `folder`, `switch` and `root`, a word is an option, `$VARIABLE`, `#N` for the Nth
    operand after the verb, or a dotted key of the tool's file. The first that is set counts.
    """

    def __init__(
        self,
        verb: str,
        folder: str,
        *,
        default: str = "",  # only where that isn't a build's own folder by custom, as `dist` is
        when: When = "always",
        switch: str = "",  # what overrules `when`, either way
        unless: str = "",  # the options with which nothing is deleted
        other_verbs: str = "",  # the subcommands with which nothing is, for a tool that needs no verb
        root: str = "",  # what the folder is relative to
        files: str = "",  # where its settings are; `.*` stands for the endings of JavaScript and TypeScript
        config: str = "",  # the option that names another such file
        options: str = "",  # its other options; one marked `=?` takes the next word unless that is an option
        spares: str = "",  # patterns for the names that it leaves
        makes: str = "",  # patterns for the names that its last run left, which are no loss
        marker: str = "",  # a file without which there was no last run
        signs: bool = False,  # whether it says at the top of each file that it generated it
        names_file: bool = False,  # whether `folder` may name a file, and so stand for the folder that holds it
        refuses_cwd: bool = False,  # whether it fails for the working directory and those above
    ) -> None:
        self.verb = verb.split()
        self.folder = folder.split()
        self.default = default
        self.when = when
        self.switch = switch.split()
        self.unless = unless
        self.other_verbs = other_verbs.split()
        self.root = root.split()
        self.files = files.split()
        self.config = config
        self.options = options
        self.spares = spares.split()
        self.makes = makes.split()
        self.marker = marker
        self.signs = signs
        self.names_file = names_file
        self.refuses_cwd = refuses_cwd

    def spec(self) -> str:
        valued = [f"{word}=" for word in [*self.folder, *self.root, self.config] if word.startswith("-")]
        switches = [word for word in self.switch if word.startswith("-")]
        return " ".join([*valued, *switches, self.unless, self.options, "-h|--help|--version"])


class Invocation:
    """One call of a tool, with its settings from the command line, the environment and its file."""

    def __init__(self, call: Call, tool: Emptier) -> None:
        self._tool = tool
        self._call = call.sub(_with_attached_values(call.args, tool), tool.spec())
        self._settings: dict[str, list[str]] = {}

    def has_verb(self) -> bool:
        """An option that we don't list may have put its value before the verb."""
        has_other = self._call.operand(0) in self._tool.other_verbs
        return not has_other and all(word in self._call.operands for word in self._tool.verb)

    def effects(self) -> Effects:
        call = self._call
        if call.has("--help", *[entry.partition("|")[0] for entry in self._tool.unless.split()]):
            return
        self._read_settings()
        root = call.path(next(iter(self._values(self._tool.root)), "."))
        for word in self._folders():
            folder = call.disk.resolve(word, root)
            if self._tool.names_file and folder.endswith((".ts", ".js")):
                folder = parent(folder)
            if self._empties(folder, root):
                from safeshell.programs.emptying.contents import empty  # lazy

                yield from empty(call, folder, self._tool)

    def _folders(self) -> list[str]:
        """A build's own folder is left alone unless the command names it, so that an everyday build costs nothing."""
        tool = self._tool
        if named := self._named_folders():
            return named
        configured = self._values(tool.folder) or tool.default.split()
        return [word for word in configured if not _is_customary(word.removeprefix(self._call.cwd + "/"))]

    def _named_folders(self) -> list[str]:
        return self._values([source for source in self._tool.folder if not source[0].isalpha()])

    def _empties(self, folder: str, root: str) -> bool:
        tool = self._tool
        if tool.refuses_cwd and within(self._call.cwd, folder):
            return False
        if answers := self._values(tool.switch, flag="true"):
            return any(answer.lower() not in NO for answer in answers)
        return tool.when == "always" or (tool.when == "inside the root" and within(folder, root) and folder != root)

    def _values(self, sources: list[str], flag: str = "") -> list[str]:
        """What the first source that is set may be. `flag` stands for an option without a value."""
        call = self._call
        for source in sources:
            if source.startswith("-"):
                found = [value or flag for value in call.values(source.partition("|")[0])[-1:]]
            elif source.startswith("$"):
                found = [call.environment().get(source[1:], "")]
            elif source.startswith("#"):
                rest = [word for word in call.operands if word not in self._tool.verb]
                found = rest[int(source[1:]) - 1 :][:1]
            else:
                found = self._settings.get(source, [])
            if any(found):
                return list(filter(None, found))
        return []

    def _read_settings(self) -> None:
        """The file is parsed only if a glance at its text finds a setting that may matter."""
        tool = self._tool
        keys = [source for source in tool.folder + tool.switch + tool.root if source[0].isalpha()]
        has_folder = self._named_folders() or tool.default
        telling = keys if has_folder else [key for key in keys if key in tool.folder]
        for path in self._files():
            if _mentions(self._call.text(path) or "", telling):
                from safeshell.programs.emptying.settings import read_settings  # lazy

                self._settings = read_settings(self._call, path, keys, tool.switch)
                if self._settings:
                    return

    def _files(self) -> list[str]:
        call = self._call
        if given := self._values(self._tool.config.split()):
            return [call.path(word) for word in given]
        directory = call.path(next(iter(self._values(self._tool.root)), "."))
        paths = [f"{directory}/{name}" for pattern in self._tool.files for name in _spellings(pattern)]
        return [path for path in paths if call.kind(path)]


def _spellings(name: str) -> list[str]:
    return [name.removesuffix("*") + ending for ending in SCRIPT_ENDINGS] if name.endswith("*") else [name]


def _is_customary(path: str) -> bool:
    """Whether a path ends in a folder such as `dist`, or lies just below one, as `dist/app` does."""
    names = normal(path).split("/")[-1 if path.startswith("/") else -2 :]
    return any(name in BUILD_OUTPUTS or is_tool_folder(name) for name in names)


def _mentions(text: str, keys: list[str]) -> bool:
    """Whether one of the keys may be set to something other than a build's own folder."""
    for key in keys:
        for rest in text.split(key.rpartition(".")[2])[1:]:
            before, _, quoted = rest[:GLANCE].replace('"', "'").partition("'")
            if before.strip() not in (":", "=") or not _is_customary(quoted.partition("'")[0]):
                return True
    return False


def _with_attached_values(args: list[str], tool: Emptier) -> list[str]:
    """Spells `--no-clean` and `--clean false` as `--clean=false`, and attaches optional values."""
    optional = [entry.removesuffix("=?") for entry in tool.options.split() if entry.endswith("=?")]
    names = [name for switch in tool.switch for name in switch.split("|") if name.startswith("--")]
    words: list[str] = []
    for word in args:
        if word in NO and words and words[-1] in names:
            words[-1] += "=false"
        elif words and words[-1] in optional and not word.startswith("-"):
            words[-1] += f"={word}"
        elif word.startswith("--no-") and word.replace("no-", "", 1) in names:
            words.append(word.replace("no-", "", 1) + "=false")
        else:
            words.append(word)
    return words
