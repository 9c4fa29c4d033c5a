"""Run as `python -I -S launch.py LIBRARIES [ARGUMENT…]`, so that no variable or .pth file chooses our code."""

import sys

SEPARATOR = ";" if sys.platform == "win32" else ":"  # between the libraries' folders


def start(repair: str) -> None:
    """Becomes the hook. If that can't be loaded, it refuses the call; a later event only fails, which stops nothing."""
    try:
        import gc  # lazy

        from safeshell.agents import bytecode  # lazy

        gc.disable()
        bytecode.install()
        from safeshell.agents.hook import main  # lazy
    except BaseException as error:
        reason = f"safeshell is broken ({error!r}): reinstall it, {repair}."
        print(reason, file=sys.stderr)
        if "--event" in sys.argv:
            sys.exit(1)
        if "copilot" in sys.argv:  # It hides standard error, and its record is out of reach.
            import json  # lazy

            print(json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason}))
        sys.exit(2)
    main()


def by_name() -> None:
    """What safeshell-hook.exe runs."""
    sys.dont_write_bytecode = False
    start("or delete its hook entry")


if __name__ == "__main__":
    libraries = [path for path in sys.argv.pop(1).split(SEPARATOR) if path]
    sys.path += [__file__[: -len("/safeshell/agents/launch.py")], *libraries]
    start("then run `safeshell install`")
