"""Programs that change the machine: its disks, power, processes, users, firewall, services and settings."""
