"""Tools that empty their output folder before they fill it. Most are rows of `tools.py`."""
