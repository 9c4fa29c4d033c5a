"""All that differs between POSIX systems and Windows. `posix.py` says what each name does.

Inside, every path is spelt as on POSIX, so `C:\\Users` is `/c/Users`. Code that works on such paths takes its `os` from
here, and passes a path to anything else, `open` included, through `native`. On POSIX that `os` is Python's own.
"""

import sys

if sys.platform == "win32":
    from safeshell.system import windows_os as os
    from safeshell.system.windows import *  # noqa: F403
else:
    import os as os

    from safeshell.system.posix import *  # noqa: F403
