"""A loopback server that hands each request to a fake service, and misbehaves on demand."""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

ERROR_PAGE = b"<!DOCTYPE html><html><body><h1>Something went wrong</h1></body></html>"


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


@dataclass
class Response:
    body: bytes | dict | list | Iterable[bytes] = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_short: bool = False


def cut_short(response):
    """A fault: the service does its work, and the connection breaks halfway through the reply."""
    return Response(response.body, response.status, response.headers, cut_short=True)


class Fake:
    """Subclasses define `answer`. Alone, it answers "ok"."""

    def __init__(self):
        self.requests, self.faults, self.url = [], [], None
        self._lock = threading.Lock()

    def fail(self, fault, *, times=10**6, after=0, when=lambda request: True):
        """`fault` is a Response to give instead, or a function of the proper one."""
        self.faults.append({"fault": fault, "times": times, "after": after, "when": when})

    def respond(self, request):
        with self._lock:
            self.requests.append(request)
            for rule in self.faults:
                if rule["times"] and rule["when"](request):
                    rule["after"] -= 1
                    if rule["after"] < 0:
                        rule["times"] -= 1
                        return rule["fault"](self.answer(request)) if callable(rule["fault"]) else rule["fault"]
            return self.answer(request)

    def answer(self, request):
        return Response(b"ok")


class Server:
    """Serves each fake under /NAME, and sets its `url`."""

    def __init__(self, **fakes):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fakes = fakes
        for name, fake in fakes.items():
            fake.url = f"http://127.0.0.1:{self._server.server_port}/{name}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        name, _, path = unquote(address.path)[1:].partition("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, f"/{path}", dict(parse_qsl(address.query)), self.headers, body)
        fake = self.server.fakes.get(name)
        with suppress(ConnectionError):
            self._send(fake.respond(request) if fake else Response(ERROR_PAGE, 404))

    do_POST = do_GET

    def _send(self, response):
        body = json.dumps(response.body).encode() if isinstance(response.body, dict | list) else response.body
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, str(value))
        if isinstance(body, bytes):
            self.send_header("Content-Length", str(len(body)))
            body = [body[: len(body) // 2] if response.cut_short else body]
        self.end_headers()
        for piece in body:
            self.wfile.write(piece)

    def log_message(self, *arguments):
        """Quiet."""
