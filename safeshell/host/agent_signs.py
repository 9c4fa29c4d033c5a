"""Tells whether this process is one of an agent's commands."""

from safeshell.host import Host

# The clients set these for the commands that their agents run.
AGENT_VARIABLES = "CLAUDECODE CODEX_THREAD_ID CODEX_SANDBOX GEMINI_CLI CURSOR_AGENT COPILOT_CLI OPENCODE".split()


def is_run_by_agent(host: Host) -> bool:
    return any(host.environ.get(name) for name in AGENT_VARIABLES)
