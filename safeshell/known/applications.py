"""The programs that people work in, by the names of their processes in lower case."""

BOURNE_SHELLS = frozenset("sh bash dash zsh ksh mksh ash".split())
SHELLS = BOURNE_SHELLS.union("fish csh tcsh nu pwsh xonsh elvish".split())
EDITORS = frozenset(
    """vi vim vim.basic vim.tiny vim.gtk3 nvim gvim macvim view nano micro emacs emacsclient hx helix kak code
    code-insiders code-oss code-server codium vscodium cursor windsurf zed zed-editor sublime_text subl gedit kate idea
    pycharm webstorm goland clion rider rubymine phpstorm studio xcode""".split()
)
# In the path of an editor that runs under another name, such as node or java.
EDITOR_FOLDERS = ("/.vscode-server/", "/.cursor-server/", "/.windsurf-server/", "/code-server/", "/jetbrains/")
EDITOR_FOLDERS_ON_MACOS = ("/visual studio code.app/", "/cursor.app/", "/windsurf.app/", "/zed.app/")
TERMINALS = frozenset(
    """tmux tmux: screen zellij xterm konsole gnome-terminal- alacritty kitty wezterm wezterm-gui foot ghostty tilix
    terminator terminal iterm2 mosh-server sshd login""".split()
)
BROWSERS = frozenset(
    "chrome chromium chromium-browse google firefox firefox-bin firefox-esr msedge brave safari".split()
)
AUTOMATION = ("--headless", "-headless", "--remote-debugging", "--enable-automation", "--marionette", "-juggler-pipe")
INTERPRETERS = ("node", "bun", "deno", "python")
OTHER_CLIENTS = ("copilot", "cursor-agent", "aider")  # besides the `programs` of `clients`
LAUNCHERS = frozenset("env timeout nice uv uvx pipx".split())  # They may stand between a client and its hook.
ADOPTERS = ("systemd", "init", "launchd", "tini", "dumb-init", "docker-init")  # They take over everyone's orphans.

# The signals that these take as a request to reload, to reopen their logs or to report.
RELOADS: dict[str, tuple[str, ...]]
RELOADS = dict.fromkeys(("nginx", "httpd", "apache2", "gunicorn", "dnsmasq", "rsyslogd"), ("HUP", "USR1"))
RELOADS |= {"postgres": ("HUP",), "dockerd": ("HUP",), "mdnsresponder": ("HUP",), "dd": ("USR1",), "node": ("USR1",)}

# Services and processes without which the machine is cut off, open or unusable.
VITAL = frozenset(
    """ssh sshd network networking networkmanager systemd init launchd dbus ufw firewalld iptables nftables apparmor
    auditd fail2ban cron crond gdm gdm3 sddm lightdm display xorg windowserver loginwindow""".split()
)
VITAL_PROCESSES = VITAL - {"ssh", "display", "network"}  # As processes, these are ordinary programs.
