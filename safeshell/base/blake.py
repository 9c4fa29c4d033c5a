"""The hash that names stored contents.

`hashlib` loads OpenSSL, which is slow. What it wraps is private, so it may go.
"""

try:
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

__all__ = ["blake2b"]
