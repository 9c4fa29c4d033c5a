"""Run as `python -I -S launch.py LIBRARIES [ARGUMENT…]`, so that no variable or .pth file chooses our code."""

import sys

if __name__ == "__main__":
    libraries = [path for path in sys.argv.pop(1).split(":") if path]
    sys.path += [__file__.removesuffix("/safeshell/agents/launch.py"), *libraries]
    try:
        import gc

        from safeshell.agents import bytecode

        gc.disable()
        bytecode.install()
        from safeshell.agents.hook import main
    except BaseException as error:
        reason = f"safeshell is broken ({error!r}): reinstall it, then run `safeshell install`."
        print(reason, file=sys.stderr)
        if (
            "copilot" in sys.argv and "--event" not in sys.argv
        ):  # It hides standard error, and its record is out of reach.
            import json  # lazy

            print(json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason}))
        sys.exit(2)
    main()
