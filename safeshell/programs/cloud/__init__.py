"""Clouds, hosting platforms and infrastructure tools."""
