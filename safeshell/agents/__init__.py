"""The coding agents' side: from a client's event to its reply."""
