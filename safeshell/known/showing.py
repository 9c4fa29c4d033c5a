"""What a program's name says about whether it shows the content of files."""

# These print only names, numbers or their own arguments.
SHOW_NO_CONTENT = frozenset(
    """ls wc stat du df echo printf pwd basename dirname realpath readlink true false : which type whereis seq sleep
    wait date uname id whoami hostname nproc file test [ md5 md5sum sha1sum sha256sum shasum cmp find fd tree cd mkdir
    rmdir touch rm mv cp ln chmod""".split()
)
GIT_SHOWS_NO_CONTENT = frozenset("status rev-parse rev-list ls-files ls-tree merge-base check-ignore add".split())
GREPS = frozenset("grep egrep fgrep rg".split())
# These print nothing but what is in their input and the files that they name.
FILTERS = GREPS | frozenset("cat head tail nl cut tr sort uniq sed tac column fold paste diff comm tee".split())
SHOWING = FILTERS | {"awk", "jq", "less", "more", "bat", "strings"}  # These show the files that they name.
MOST_FILES = 20  # that are read for one filter
