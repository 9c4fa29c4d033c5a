"""Judges changes to the guard itself: its code, its state, and the settings that register it."""
