"""Saves only copies in a store, and restores them."""
