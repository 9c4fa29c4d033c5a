"""The git commands that show or export the content of files."""

from __future__ import annotations

from safeshell.base.holes import SECRET, UNREAD, unknown
from safeshell.known.secrets import is_secret, is_settings_file
from safeshell.programs.git import subcommand
from safeshell.programs.git.patch_secrets import diff_or_show
from safeshell.world.effects import Code, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import Diff

DIFF = """--output= --no-index --name-only --stat|--numstat|--name-status|--shortstat=? -l -c -q|--quiet -e= -R
    -s|--no-patch -U|--unified=? --cached|--staged --binary --no-color --no-ext-diff"""


@subcommand("diff show cat-file grep", DIFF)
def diff(call: Call, git: Invocation) -> Effects:
    if call.has("--output"):
        made = _patch(call, git)
        yield from [made] if made else []
        yield Write(call.value("--output"), made.patch if made else None)
    elif call.has("--name-only") and call.name == "diff" and call.wanted:
        from safeshell.programs.git.queries import listing  # lazy

        yield from listing(call, git, ["--no-ext-diff", "--no-textconv", "--ignore-submodules"])
    elif call.has("--name-only", "--stat", "-l", "-c", "--quiet"):
        return  # It shows no content.
    elif secrets := _named_secrets(call, git):
        yield Print(secrets)
    else:
        if call.name in ("diff", "show"):
            yield from diff_or_show(call, git.root)
        made = _patch(call, git) if call.wanted else None
        yield from [made, Print(made.patch)] if made else [Print(UNREAD)]


def _patch(call: Call, git: Invocation) -> Diff | None:
    from safeshell.programs.git.patches import diff_of_work  # lazy

    return diff_of_work(call, git)


def _named_secrets(call: Call, git: Invocation) -> str:
    """What is shown of the secret files among the operands, such as `.env` or `HEAD:.env`."""
    starts_with_pattern = call.name == "grep" and not call.has("-e")
    words = call.operands[1:] if starts_with_pattern else call.operands
    named = [word for word in dict.fromkeys(words) if is_secret("/" + word.rpartition(":")[2])]
    others = [word for word in words if word not in named]
    shown = "".join([_shown_of(call, git, word, others) for word in named])
    return shown + UNREAD if shown and others else shown


def _shown_of(call: Call, git: Invocation, word: str, others: list[str]) -> str:
    name = word.rpartition(":")[2]
    if call.disk.journal.reads_settings and is_settings_file("/" + name):
        from safeshell.programs.git.secret_files import shown_of  # lazy

        if (shown := shown_of(call, git, word, others)) is not None:
            return shown
    return unknown(name, SECRET)


@subcommand("archive", "-o|--output= --format= --prefix= --remote=")
def archive(call: Call, _git: Invocation) -> Effects:
    for path in call.values("--output"):
        yield Write(path)


@subcommand("difftool", "-x|--extcmd=")
def difftool(call: Call, _git: Invocation) -> Effects:
    for code in call.values("--extcmd"):
        yield Code().of("shell", code)
