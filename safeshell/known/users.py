"""Programs that bear on who a command runs as, and on what it can get into."""

# These may run a command as another user, or with other rights.
SWITCH_USER = frozenset("sudo doas run0 su sg runuser pkexec setpriv systemd-run unshare chroot osascript".split())
# These give themselves access to the user's own folders, or change who has it.
OPEN_FOLDERS = frozenset("rsync tar gtar bsdtar setfacl chflags chattr".split())
