"""Puts the hook into a client's settings, takes it out, and checks that it runs."""
