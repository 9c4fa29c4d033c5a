"""Programs that change the machine: its disks, power, processes, users, firewall, services and settings."""

from safeshell.programs.machine import administration, formatters, processes  # noqa: F401  Loading registers them.
