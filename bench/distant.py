"""A shared cache on loopback that is as slow to answer as a distant one."""

import contextlib
import http.server
import threading
import time
from typing import Iterator


@contextlib.contextmanager
def serving(round_trip: float) -> Iterator[tuple[str, list[str]]]:
    """Yields the address, and the method of each request so far. Each connection and each request costs a round trip."""
    entries: dict[str, bytes] = {}
    requests: list[str] = []

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def setup(self) -> None:
            time.sleep(round_trip)
            super().setup()

        def reply(self, status: int, body: bytes = b"") -> None:
            requests.append(self.command)
            time.sleep(round_trip)
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self) -> None:
            self.reply(200 if self.path in entries else 404, entries.get(self.path, b""))

        def do_PUT(self) -> None:
            entries[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
            self.reply(201)

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
