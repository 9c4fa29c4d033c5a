"""All that differs between POSIX systems and Windows. `posix.py` says what each name does.

Inside, every path is spelt as on POSIX, so `C:\\Users` is `/c/Users`. Code that works on such paths takes its `os` from
here, and passes a path to anything else, `open` included, through `native`. On POSIX that `os` is Python's own.
"""

import sys

if sys.platform == "win32":
    from safeshell.system import windows as _system
    from safeshell.system import windows_os as os
else:
    import os as os

    from safeshell.system import posix as _system

CLOCK_TICK = _system.CLOCK_TICK
GIT = _system.GIT
HOME_VARIABLE = _system.HOME_VARIABLE
IS_WINDOWS = _system.IS_WINDOWS
MANAGED_FOLDER = _system.MANAGED_FOLDER
PROGRAM_FOLDERS = _system.PROGRAM_FOLDERS
PROGRAM_VARIABLES = _system.PROGRAM_VARIABLES
Child = _system.Child
from_native = _system.from_native
lock = _system.lock
native = _system.native
set_deadline = _system.set_deadline
try_lock = _system.try_lock
use_utf8 = _system.use_utf8
with_native_paths = _system.with_native_paths
