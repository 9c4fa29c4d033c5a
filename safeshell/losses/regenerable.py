"""Whether a tool made what git doesn't track. A folder's name is evidence for that, and what it holds outranks it."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, child, lineage, parent, relative, within
from safeshell.known import outputs
from safeshell.known.artefacts import BUILD_OUTPUTS, IGNORED_OUTPUTS, LEFTOVERS, is_generated, is_tool_folder
from safeshell.known.secrets import is_precious, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Literal

    from safeshell.host import Host

    # What a folder is taken for, and so which of its files are regenerable:
    #   own        a person's: only those that say so themselves
    #   hidden     an unlisted tool's: all but precious files, source, notes and settings
    #   leftovers  `tmp` or `logs`: all but precious files, and source that git doesn't ignore
    #   build      the same, but what a build for the web makes doesn't count as source
    #   tool       `node_modules`: all
    Use = Literal["own", "hidden", "leftovers", "build", "tool"]

HEAD_BYTES = 512  # of a file, in which its format or its generator shows
SETTINGS_BYTES = 100_000
PROGRAM_HEADS = ("\x7fELF", "\udccf\udcfa\udced\udcfe")  # ELF and Mach-O, as `Host.read` gives them


class Standing:
    """What is known of a folder."""

    __slots__ = ("use", "is_ignored")

    def __init__(self, use: Use, is_ignored: bool) -> None:
        self.use = use
        self.is_ignored = is_ignored

    @property
    def is_ignored_output(self) -> bool:
        return self.is_ignored and self.use in ("leftovers", "build")


def standing_of(host: Host, folder: str, above: Standing, is_listed: bool = False) -> Standing:
    """A folder's, given its parent's. `is_listed` says that git ignores it by its own name."""
    name = basename(folder).lower()
    is_ignored = above.is_ignored or is_listed
    if above.use == "tool" or _is_a_tools(host, folder, above, is_listed):
        return Standing("tool", is_ignored)
    use: Use = above.use
    if use in ("own", "hidden"):
        use = _use_by_name(host, folder, is_ignored) or use
    if use == "hidden" and _is_a_users_name(name):
        use = "own"
    if use == "own" and is_listed:
        use = _use_of_ignored(host, folder)
    try:
        names = host.entries(folder).keys()
    except UnanswerableError:
        return Standing(use, is_ignored)  # Whoever needs its files will fail to list it too.
    if not names.isdisjoint(outputs.SERVER_MARKS):
        return Standing("own", is_ignored)
    is_built = not names.isdisjoint(outputs.BUILD_MARKS) and names.isdisjoint(outputs.MANIFESTS - {"Makefile"})
    is_apart = is_listed or use != "own" or not outputs.BUILD_WORDS.isdisjoint(words_of(name))
    if not names.isdisjoint(outputs.SURE_MARKS) or (is_built and is_apart):
        return Standing("build", is_ignored=True)  # Its tool's word is as good as git's.
    if use == "build" and _holds_built_source(name):
        return Standing(use, is_ignored=True)
    return Standing(use, is_ignored)


def standing_below(host: Host, folder: str, base: str, ignored: Container[str]) -> Standing:
    """A folder's, where only those below `base` count as evidence. Git ignores the `ignored` by their own names."""
    standing = Standing("own", is_ignored=False)
    for path in reversed(lineage(folder)):
        if path != base and within(path, base):
            standing = standing_of(host, path, standing, path in ignored)
    return standing


def base_for(root: str, path: str, is_ignored: bool) -> str:
    """The `base` for a path in git's status. An untracked file among tracked ones is no build's output."""
    is_in_a_cache = any(map(is_tool_folder, relative(path, root).split("/")))
    return root if is_ignored or is_in_a_cache else parent(path)


def is_regenerable(host: Host, file: str, folder: Standing, is_listed: bool = False) -> bool:
    """Whether a tool made this file. `is_listed` says that git ignores it by its own name."""
    name = basename(file).lower()
    is_ignored = folder.is_ignored or is_listed
    if folder.use == "tool" or name.startswith(outputs.CELERY_SCHEDULE):
        return True
    if outputs.is_precious_among_output(name):
        return False
    if folder.use in ("leftovers", "build"):
        is_built = folder.use == "build" and name.endswith(outputs.WEB_ENDS)
        return is_ignored or is_built or not name.endswith(outputs.WRITTEN_ENDS) or _has_banner(host, file)
    if name.endswith(outputs.SHARED_ENDS):
        return is_listed or "\0" in _head(host, file)
    if is_generated(name) or name.endswith(outputs.PROPOSED_ENDS):
        return True
    if is_precious(file):
        return False
    if is_listed and _is_ignored_as_output(host, file):
        return True
    if is_ignored and name.endswith(outputs.WRITTEN_ENDS):
        return _has_banner(host, file)
    if folder.use == "hidden":
        return not name.endswith(outputs.KEPT_ENDS)
    return "." not in name and _head(host, file).startswith(PROGRAM_HEADS)


def is_plainly_regenerable(folder: str, standing: Standing) -> bool:
    """Whether a folder that can't be listed needn't be. `tmp/pg` may be anything."""
    name = basename(folder).lower()
    return standing.use in ("tool", "build") or (standing.use == "leftovers" and name in LEFTOVERS | {"cache"})


def _is_a_tools(host: Host, folder: str, above: Standing, is_listed: bool) -> bool:
    name = basename(folder).lower()
    if name in outputs.SHARED_FOLDERS:
        return is_listed or above.is_ignored or _is_at_a_projects_top(host, folder)
    if name == outputs.SHARED_CACHE:
        return False
    if basename(parent(folder)) == outputs.SHARED_CACHE and name in outputs.IN_SHARED_CACHE:
        return True
    if is_tool_folder(name) or name in outputs.TOOL_FOLDERS or name.endswith(outputs.TOOL_FOLDER_ENDS):
        return True
    is_in_a_build = above.use == "build" and above.is_ignored
    if name in outputs.PACKAGE_FOLDERS:
        return is_listed or is_in_a_build
    return is_in_a_build and name in outputs.FIXTURE_FOLDERS


def _use_by_name(host: Host, folder: str, is_ignored: bool) -> Use | None:
    name = basename(folder).lower()
    if name in BUILD_OUTPUTS and name != "cache":
        # `src/build` is a module, whose JavaScript someone wrote.
        return "build" if is_ignored or _is_at_a_projects_top(host, folder) else "leftovers"
    return "leftovers" if name in LEFTOVERS or name == "cache" or is_generated(name) else None


def _is_at_a_projects_top(host: Host, folder: str) -> bool:
    above = parent(folder)
    return above == host.project or any(host.kind(child(above, name)) for name in outputs.MANIFESTS)


def _use_of_ignored(host: Host, folder: str) -> Use:
    """For a folder that git ignores by a name that is on none of our lists of sure ones."""
    name = basename(folder).lower()
    words = words_of(name)
    if name in IGNORED_OUTPUTS or _is_declared_as_output(host, folder):
        return "build"
    if _is_a_users_name(name):
        return "own"
    if not outputs.BUILD_WORDS.isdisjoint(words) or _lies_where_output_lands(folder):
        return "build"
    if not outputs.LEFTOVER_WORDS.isdisjoint(words) or name.endswith("cache"):
        return "leftovers"
    return "hidden" if name.startswith(".") else "own"


def _is_a_users_name(name: str) -> bool:
    return not outputs.USERS_WORDS.isdisjoint(words_of(name))


def _lies_where_output_lands(path: str) -> bool:
    """For what git ignores among tracked files, as `public/packs`. A tracked `env` holds settings."""
    return basename(parent(path)).lower() in IGNORED_OUTPUTS - {"env"}


def _is_declared_as_output(host: Host, folder: str) -> bool:
    """Whether the settings beside a folder give it as the value of an option such as `outDir`."""
    above = parent(folder)
    settings = [child(above, name) for name in host.entries(above) if name.startswith(outputs.OUTPUT_SETTINGS)]
    text = " ".join([_head(host, path, SETTINGS_BYTES) for path in settings])
    for sign in "\"'`:=,{}":
        text = text.replace(sign, " ")
    words = text.split()
    values = (value for key, value in zip(words, words[1:], strict=False) if key.lower().endswith(outputs.OUTPUT_KEYS))
    return any(value.removeprefix("./").rstrip("/") == basename(folder) for value in values)


def _holds_built_source(name: str) -> bool:
    """Whether a folder inside a build's is one into which builds copy or generate source."""
    return name in ("lib", "_sources") or name.startswith(("lib.", "bdist.", "generated"))


def _is_ignored_as_output(host: Host, file: str) -> bool:
    """For a file that git ignores by its own name."""
    name = basename(file).lower()
    if name.endswith(outputs.IGNORED_ENDS) or _lies_beside_its_source(host, file):
        return True
    is_source = name.endswith(outputs.WRITTEN_ENDS) and not name.endswith(outputs.WEB_ENDS)
    return _lies_where_output_lands(file) and not is_source and not _is_a_users_name(name)


def _lies_beside_its_source(host: Host, file: str) -> bool:
    for end, sources in outputs.MADE_FROM.items():
        if file.endswith(end):
            return any(host.kind(file.removesuffix(end) + source) for source in sources)
    return False


def _has_banner(host: Host, file: str) -> bool:
    head = _head(host, file).lower()
    return any(banner in head for banner in outputs.BANNERS) and ("do not" in head or "@generated" in head)


def _head(host: Host, file: str, size: int = HEAD_BYTES) -> str:
    """Empty if the file can't be read, which is no evidence that a tool made it."""
    try:
        return host.read(file, size) or ""
    except UnanswerableError:
        return ""
