"""How the store spells a file's version: the digest of its content, or one of these."""

GONE = ""
UNSAVED = "?"
FOLDER = "dir"
LINK = "-> "  # before the target of a symbolic link

BLANK_BYTES = 16  # A file of no more than this may be all white space.
