"""Databases: their clients, and the tools that migrate, reset or test them."""
