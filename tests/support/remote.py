"""Servers on loopback for tests of the shared cache, and machines that start with no local cache."""

import contextlib
import http.server
import shutil
import socket
import threading

from support.project import Project
from support.tiny import output, toggles

MODULES = 2 * 2**4 + 1


def write_reference(folder):
    project = Project(folder)
    project.write("matgen.yaml", "targets: [glsl]\n")
    for seed, name in enumerate("ab"):
        project.write(f"{name}.mat.yaml", toggles(4, seed=seed))
    project.build("--no-cache")
    return project


def remote_environment(url, env=(), **variables):
    own = {f"MATGEN_REMOTE_{name.upper()}": str(value) for name, value in {"timeout": 120, **variables}.items()}
    unset = dict.fromkeys("AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_REGION AWS_DEFAULT_REGION".split(), "")
    return {**unset, "MATGEN_REMOTE": url, "no_proxy": "*", **own, **dict(env)}


def build_afresh(reference, folder, url, *arguments, **variables):
    """Builds a copy of the reference with an empty local cache, checks the output, and gives the result."""
    project = Project(folder)
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(reference.folder, folder, ignore=shutil.ignore_patterns("matgen-out"))
    project.write("matgen.yaml", f"targets: [glsl]\ncache: {{remote: '{url}'}}\n")
    result = project.build(*arguments, env=remote_environment("", **variables))
    assert "secret" not in str(result)
    assert "--shard" in arguments or output(project) == output(reference)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(respond, tls=None):
    """Yields the address, and the list of requests so far."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.command, self.path))
            with contextlib.suppress(OSError):
                self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                respond(self)

        do_PUT = do_GET

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def reply(handler, status, headers="", body=None):
    length = "" if body is None else f"Content-Length: {len(body)}\r\n"
    handler.wfile.write(f"HTTP/1.0 {status} Status\r\n{headers}{length}\r\n".encode() + (body or b""))


class Store(dict):
    """A healthy server's entries, by path. Calling it answers a request."""

    miss = 404

    def __call__(self, handler):
        if handler.command == "PUT":
            self[handler.path] = handler.body
            reply(handler, 201)
        elif handler.path in self:
            reply(handler, 200, body=self[handler.path])
        else:
            reply(handler, self.miss)
