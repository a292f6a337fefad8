"""What every stand-in shares: a threaded HTTP server on 127.0.0.1, scripted faults, and waiting."""

import json
import select
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from http.server import BaseHTTPRequestHandler
from itertools import chain, cycle
from urllib.parse import parse_qsl, urlsplit

HOST = "127.0.0.1"
HOLDING = ("hang", "trickle")  # the faults that hold a connection until they are released
TRICKLE_SECONDS = 0.02  # between two bytes


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object  # looked up without regard to case
    body: bytes
    at: float
    status: int | None = None  # None until answered, and when the connection was dropped

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


@dataclass
class Response:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickle: "Fault | None" = None


def json_response(value, status=200, headers=None):
    return Response(json.dumps(value).encode(), status, {"Content-Type": "application/json", **(headers or {})})


@dataclass
class Fault:
    """What goes wrong `times` times (None: until released), for calls to `target` ("*": all) that pass `when`."""

    target: str
    kind: str  # "answer" with `response`, "hang", "drop" or "trickle"
    response: Response | None = None
    after_work: bool = False
    times: int | None = 1
    when: object = None
    hits: int = 0
    hung_up: int = 0  # clients that closed their connection while it trickled
    released: threading.Event = field(default_factory=threading.Event)

    def release(self):
        """End the fault, and let the calls that hang on it go on."""
        self.released.set()

    @property
    def spent(self):
        return self.released.is_set() or (self.times is not None and self.hits >= self.times)

    def play(self, work):
        """The response to send, or None to drop the connection."""
        done = work() if self.after_work else None
        if self.kind == "hang":
            self.released.wait()
            return done if self.after_work else work()
        if self.kind == "trickle":
            return replace(done or Response(), trickle=self)
        return self.response

    def drip(self, connection, start, filler=b"x"):
        """Send `start` and then `filler` without end, a byte at a time, until the client closes or this is released."""
        with suppress(OSError):
            for byte in chain(start, cycle(filler)):
                if self.released.is_set():
                    return
                connection.sendall(bytes([byte]))
                if select.select([connection], [], [], TRICKLE_SECONDS)[0] and not connection.recv(65536):
                    break
        self.hung_up += 1


class LoopbackServer:
    """Listens from construction until `stop` or the end of its `with`. Subclasses write `handle`.

    `now` gives the server's time, as a datetime or seconds: pass a fake clock's to share it.
    """

    def __init__(self, now=time.time):
        self._now = now
        self.lock = threading.Condition()
        self.stopped = False
        self._version = 0
        self._faults = []
        self._crashes = []
        self._sockets = set()
        self._listener = socket.create_server((HOST, 0), backlog=1024)
        self.port = self._listener.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}"
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """Close everything. An exception in a handler or a test's script is raised here, so it cannot go unseen."""
        if self.stopped:
            return
        self.stopped = True
        with suppress(OSError):
            socket.create_connection((HOST, self.port)).close()  # wakes the acceptor
        self._acceptor.join()
        self._listener.close()
        for open_socket in list(self._sockets):
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
        self.heal()
        self.changed()
        if self._crashes:
            raise self._crashes[0]

    def time(self):
        now = self._now()
        return now.timestamp() if isinstance(now, datetime) else now

    def handle(self, request):
        """A Response, or None to drop the connection."""
        raise NotImplementedError

    def converse(self, connection, address):
        _Handler(connection, address, self)

    def upgrade(self, request, connection, reader):
        """Take over a connection that asked for a websocket. By default it is closed."""

    def changed(self):
        with self.lock:
            self._version += 1
            self.lock.notify_all()

    def wait_for(self, predicate, timeout=10):
        """The first true value of `predicate()`, which is tried whenever this server sees something happen."""
        deadline = time.monotonic() + timeout
        while True:
            version = self._version
            if value := predicate():
                return value
            left = deadline - time.monotonic()
            if left <= 0:
                raise TimeoutError(f"{type(self).__name__} waited {timeout} s in vain. Lately: {self.lately()}")
            with self.lock:
                if version == self._version:
                    self.lock.wait(min(left, 0.1))  # bounded, as a predicate may also read the bot's state

    def lately(self):
        """The last few things seen, to explain a timeout."""
        return []

    def add_fault(self, fault):
        with self.lock:
            self._faults = [f for f in self._faults if not f.spent or (f.kind in HOLDING and not f.released.is_set())]
            self._faults.append(fault)
        return fault

    def trickle(self, target="*", *, after_work=True, **options):
        """Do the work, then send headers that never end, a byte at a time. The fault counts who `hung_up`."""
        return self.add_fault(Fault(target, "trickle", after_work=after_work, **options))

    def take_fault(self, target, call):
        with self.lock:
            for fault in self._faults:
                if not fault.spent and fault.target in (target, "*") and (fault.when is None or fault.when(call)):
                    fault.hits += 1
                    self.changed()
                    return fault
        return None

    def heal(self):
        """End every fault."""
        with self.lock:
            for fault in self._faults:
                fault.release()
            self._faults = []

    def _accept(self):
        while True:
            connection, address = self._listener.accept()
            if self.stopped:
                connection.close()
                return
            self._sockets.add(connection)
            threading.Thread(target=self._serve, args=(connection, address), daemon=True).start()

    def _serve(self, connection, address):
        try:
            self.converse(connection, address)
        except OSError:
            pass  # the client went away
        except BaseException as error:
            self._crashes.append(error)
        finally:
            self._sockets.discard(connection)
            connection.close()
            self.changed()


class TricklingServer(LoopbackServer):
    """Trickles from the moment that a client connects: by default a TLS handshake, or else a greeting of your own."""

    def __init__(self, start=b"\x16\x03\x03\x40\x00"):  # the head of a handshake record of 16 kB
        self._start = start
        self.fault = Fault("*", "trickle", times=None)
        super().__init__()
        self.add_fault(self.fault)

    def converse(self, connection, address):
        self.fault.drip(connection, self._start)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        request = Request(self.command, url.path, query, self.headers, body, self.server.time())
        if len(body) < length:  # the sender died halfway
            response = None
        elif self.headers.get("Upgrade", "").lower() == "websocket":
            response = self.server.upgrade(request, self.connection, self.rfile)
        else:
            response = self.server.handle(request)
        if response and response.trickle:
            response.trickle.drip(self.connection, b"HTTP/1.1 200 OK\r\nX-Slow: ")
        if response is None or response.trickle:
            self.close_connection = True
            return
        request.status = response.status
        self.server.changed()
        headers = {"Content-Length": len(response.body), **response.headers}
        head = f"HTTP/1.1 {response.status} {self.responses.get(response.status, ['Error'])[0]}\r\n"
        head += "".join(f"{name}: {value}\r\n" for name, value in headers.items()) + "\r\n"
        self.wfile.write(head.encode("latin-1") + (b"" if self.command == "HEAD" else response.body))

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
