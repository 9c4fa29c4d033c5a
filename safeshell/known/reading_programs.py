"""The programs that only read. Each is listed once, by what it prints, and three questions are answered from that.

- Does a call need a checkpoint? `net` looks at its effects too, so a program may write where its description says so.
- May its output hold a file's secret? Here a program that changes files counts too, if it prints none.
- May it skip the client's prompt? `policy` trusts no description for that, so only some of these qualify.
"""

# These print only names, numbers or their own arguments.
_PLAIN_NAMING = frozenset("ls eza exa lsd wc stat du echo pwd basename dirname cmp true which".split())
_NAMING = _PLAIN_NAMING | frozenset(
    """df printf realpath readlink false : type whereis seq sleep wait date uname id whoami hostname nproc file test [
    md5 md5sum sha1sum sha256sum shasum find fd""".split()
)
# These print nothing but what is in their input and the files that they name.
GREPS = frozenset("grep egrep fgrep rg".split())
_PLAIN_FILTERS = frozenset("cat head tail nl cut tr tac rev diff grep egrep fgrep".split())
FILTERS = _PLAIN_FILTERS | GREPS | frozenset("sort uniq sed column fold paste comm tee".split())
# These show the files that they name, and maybe more.
_EXTRACTING = frozenset("awk jq strings".split())
SHOWING = FILTERS | _EXTRACTING | {"less", "more", "bat"}  # A pager can write, with no effect to show for it.
MOST_FILES = 20  # that are read for one call of these

# Whatever these write or start, their descriptions yield as effects.
FULLY_DESCRIBED = (_NAMING | FILTERS | _EXTRACTING).union(
    "ag base64 od hexdump xargs env printenv timeout time ps pgrep lsof curl".split()
)
FILE_PROGRAMS = frozenset("mkdir rmdir touch rm mv cp ln chmod".split())  # They change only the files that they name.
SHOW_NO_CONTENT = _NAMING | FILE_PROGRAMS | {"tree", "cd"}
NEVER_WRITING = _PLAIN_NAMING | _PLAIN_FILTERS  # No option of these writes a file or runs a program.

# The same for git's subcommands.
_GIT_NAMING = frozenset("status rev-parse rev-list ls-files ls-tree merge-base check-ignore show-ref describe".split())
GIT_LOCAL_READERS = _GIT_NAMING.union("log diff show blame shortlog grep cat-file".split())
GIT_FULLY_DESCRIBED = GIT_LOCAL_READERS.union(
    "ls-remote for-each-ref diff-tree name-rev cherry branch tag remote stash worktree config".split()
)
# Each with the letters of the options that have it show a diff after all. Their long names start with the same.
GIT_SHOWS_NO_CONTENT = dict.fromkeys(_GIT_NAMING, "") | {"status": "v", "add": "pie"}

# The subcommands of other tools that change no file here, whatever they do to a server. `*` is any word.
NO_LOCAL_CHANGE = {
    "gh": "api, search, * view, * list, * status, * checks, * diff, * watch, * comment, * review, * edit, * ready, "
    "* reopen, issue create, issue close, label create, release create",
    "npm": "view, info, search, whoami, ls, outdated, config get",
    "go": "version",
}
