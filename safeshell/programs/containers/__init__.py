"""Containers and clusters. What runs inside one is followed in its own place."""
