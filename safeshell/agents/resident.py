"""The guard as a stdio MCP server, which Claude Code starts itself and calls from an `mcp_tool` hook."""

from __future__ import annotations

import functools
import os
import sys
import time
from typing import TYPE_CHECKING

from safeshell import __version__
from safeshell.agents.once import respond
from safeshell.agents.respond import failing_closed, later_event, refusal
from safeshell.agents.worker import Worker
from safeshell.base import jsontext
from safeshell.known.client_record import NAME

if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TextIO

    from safeshell.known.client_record import Json

STARTED = time.time()
INVALID_REQUEST = {"code": -32600, "message": "Invalid request"}  # JSON-RPC's own errors
NO_SUCH_METHOD = {"code": -32601, "message": "Method not found"}


def serve(requests: Iterable[bytes], replies: TextIO, seconds: int) -> None:
    """A call that has no verdict after so many `seconds` is refused."""
    worker = Worker(_check, seconds)
    try:
        for line in requests:
            if answer := _answer_line(line, worker):
                print(jsontext.dumps({"jsonrpc": "2.0", **answer}), file=replies, flush=True)
    finally:
        worker.stop()


def _answer_line(line: bytes, worker: Worker) -> Json:
    try:
        message = jsontext.loads(line.decode(errors="surrogateescape"))
        if "id" not in message:
            return {}  # A notification gets no answer.
        return {"id": message["id"], **_answer(message["method"], message.get("params", {}), worker)}
    except (ValueError, LookupError, TypeError):
        return {"id": None, "error": INVALID_REQUEST}


def _answer(method: str, params: Json, worker: Worker) -> Json:
    match method:
        case "initialize":
            about = {"capabilities": {"tools": {}}, "serverInfo": {"name": NAME, "version": __version__}}
            return {"result": {"protocolVersion": params["protocolVersion"], **about}}
        case "ping":
            return {"result": {}}
        case "tools/list":
            return {"result": {"tools": []}}  # The hook can call an unlisted tool, and the model can't.
        case "tools/call":
            return {"result": {"content": [{"type": "text", "text": _check_in_time(params.get("arguments"), worker)}]}}
    return {"error": NO_SUCH_METHOD}


def _check_in_time(event: object, worker: Worker) -> str:
    try:
        return worker.ask(event)
    except Exception as error:
        return _denial(event, refusal(error))


def _check(event: object) -> str:
    try:
        return (
            _in_new_process(event) if _upgraded(is_thorough=not later_event(event)) else jsontext.dumps(respond(event))
        )
    except Exception as error:
        return _denial(event, refusal(error))


def _denial(event: object, reason: str) -> str:
    return jsontext.dumps(failing_closed(event, reason))


def _upgraded(is_thorough: bool) -> bool:
    """Whether code of ours that is in memory has been changed or removed on disk. An installer changes all of it."""
    files = _loaded_files(len(sys.modules)) if is_thorough else [__file__]
    try:
        return any(os.stat(file).st_ctime > STARTED for file in files)
    except OSError:
        return True


@functools.lru_cache(maxsize=1)
def _loaded_files(_count: int) -> list[str]:
    """Worked out again only when the count of modules has changed."""
    return [module.__file__ for name, module in sys.modules.items() if name.startswith("safeshell") and module.__file__]


def _in_new_process(event: object) -> str:
    """Restarting instead would lose the calls that are already on their way."""
    import subprocess  # lazy

    command = [word for word in sys.orig_argv if word != "--resident"]
    if not (os.path.exists(sys.executable) and os.path.exists(sys.argv[0])):
        raise ValueError("it was removed. Reinstall it and run `safeshell install`, or delete its hook entry")
    done = subprocess.run(command, input=jsontext.dumps(event), capture_output=True, text=True, errors="replace")
    if done.returncode:
        return _denial(event, done.stderr.strip() or "safeshell stopped early.")
    return done.stdout or "{}"
