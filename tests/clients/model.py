"""A mock model on loopback, which keeps the client waiting until a test says what to do next."""

import json
import queue
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    def __init__(self, wire):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.wire = wire
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received = []  # the body of every request, side jobs included
        self.questions = queue.Queue()  # the requests in which the client asks for the next step
        self.answers = queue.Queue()  # a call for each, or None to end the turn
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def has_received(self, word):
        return any(word in body for body in self.received)

    def reply(self, body):
        self.received.append(body)
        request = json.loads(body)
        call = None
        if self.wire.offers_tools(request):  # Side jobs, such as finding a title, come without tools.
            self.questions.put(request)
            call = self.answers.get()
        return self.wire.stream(call, f"call_{uuid.uuid4().hex[:12]}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        reply = self.server.reply(body.decode()).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass
