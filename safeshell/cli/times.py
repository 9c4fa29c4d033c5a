"""The units that people type a length of time in."""

SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}  # in each, by its first letter
