"""Version control other than git, and the tools that put data, dotfiles and backups back in place."""
