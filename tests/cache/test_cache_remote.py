"""The shared cache, against nginx and against servers that misbehave, all on loopback."""

import contextlib
import http.server
import os
import shutil
import socket
import subprocess
import threading
import time

import pytest

from support.project import ROOT, Project
from support.tiny import ids, output, toggles, wait_until, work

MODULES = 2 * 2**4 + 1
WRITER, READER = "write-secret", "read-secret"


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reference"))
    project.write("matgen.yaml", "targets: [glsl]\n")
    for seed, name in enumerate("ab"):
        project.write(f"{name}.mat.yaml", toggles(4, seed=seed))
    project.build("--no-cache")
    return project


@pytest.fixture
def machine(reference, tmp_path):
    """Builds with an empty local cache, checks the output, and gives the result."""

    def build(url, *arguments, **variables):
        project = Project(tmp_path / "machine")
        shutil.rmtree(project.folder, ignore_errors=True)
        shutil.copytree(reference.folder, project.folder, ignore=shutil.ignore_patterns("matgen-out"))
        env = {f"MATGEN_REMOTE_{name.upper()}": str(value) for name, value in {"timeout": 120, **variables}.items()}
        project.write("matgen.yaml", f"targets: [glsl]\ncache: {{remote: '{url}'}}\n")
        result = project.build(*arguments, env={**env, "no_proxy": "*"})
        assert "secret" not in str(result)
        assert "--shard" in arguments or output(project) == output(reference)
        return result

    return build


@pytest.fixture
def nginx(tmp_path):
    """Runs the configuration that the manual gives. Yields its address and its folder of entries."""
    folder = tmp_path / "nginx"
    (folder / "matgen").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = (ROOT / "examples/ci/nginx.conf").read_text()
    for old, new in ("8080", port), ("/var/cache/nginx-matgen", folder), ("WRITE-TOKEN", WRITER), ("READ-TOKEN", READER):
        assert old in site
        site = site.replace(old, str(new))
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in ("proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; {'user root;' if os.getuid() == 0 else ''} events {{}}\n"
        f"http {{ access_log off; client_body_temp_path {folder}/body; {temporary}\n{site}\n}}"
    )
    server = subprocess.Popen(["/usr/sbin/nginx", "-e", "stderr", "-c", folder / "nginx.conf"], stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: (folder / "pid").exists() or server.poll() is not None)
        assert server.poll() is None
        yield f"http://127.0.0.1:{port}/matgen/", folder / "matgen"
    finally:
        server.kill()
        server.wait()


def test_an_empty_local_cache_compiles_nothing_from_a_warm_remote(machine, nginx):
    url, _ = nginx
    first = machine(url, token=WRITER + "\n")
    assert (first["compiled"], ids(first)) == (MODULES, [])
    second = machine(url, token=READER)
    assert (work(second), second["cache_hits"], ids(second)) == ((0, 0, 0), MODULES, [])
    assert work(machine(url, "-D", "UNUSED", token=WRITER)) == (0, 0, 0)


def test_shards_meet_in_the_remote(machine, nginx):
    for shard in "1/2", "2/2":
        assert machine(nginx[0], "--shard", shard, token=WRITER)["compiled"] > 0
    assert work(machine(nginx[0], token=WRITER)) == (0, 0, 0)


def test_read_only_jobs_and_bad_tokens_store_nothing(machine, nginx):
    url, entries = nginx
    assert ids(machine(url, token=WRITER, read_only="true")) == []
    for token, status in (READER, 403), ("wrong-secret", 401):
        (warning,) = machine(url, token=token)["diagnostics"]
        assert f"{status}; check MATGEN_REMOTE_TOKEN" in warning["message"]
    assert machine(url, "--no-cache", token=WRITER)["compiled"] == MODULES
    assert list(entries.iterdir()) == []


def test_damaged_or_swapped_entries_are_misses_and_get_replaced(machine, nginx):
    url, entries = nginx
    machine(url, token=WRITER)
    files = sorted(entries.iterdir())
    contents = [file.read_bytes() for file in files]
    for i, file in enumerate(files):
        file.write_bytes([contents[i - 1], contents[i][:-1], b"", b"<html>"][i % 4])
    result = machine(url, token=WRITER)
    assert (result["compiled"], ids(result)) == (MODULES, ["cache-remote"])
    result = machine(url, token=WRITER)
    assert (work(result), ids(result)) == ((0, 0, 0), [])


@contextlib.contextmanager
def serving(respond):
    """Yields the address, and the list of requests so far."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.command, self.path))
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with contextlib.suppress(OSError):
                respond(self)

        do_PUT = do_GET

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def reply(handler, status, headers=""):
    handler.wfile.write(f"HTTP/1.0 {status} Status\r\n{headers}\r\n".encode())


def healthy(handler):
    reply(handler, 404 if handler.command == "GET" else 201)


def silent(handler):
    handler.rfile.read(1)


def slow(handler):
    time.sleep(0.6)
    healthy(handler)


def dripping(handler):
    reply(handler, 200)
    while handler.wfile.write(b"MGC1"):
        time.sleep(0.1)


def endless_page(handler):
    reply(handler, 200)
    while handler.command == "GET":
        handler.wfile.write(b"<p>Please log in</p>" * 100)


def swallowing_uploads(handler):
    (healthy if handler.command == "GET" else silent)(handler)


def failing(handler):
    reply(handler, 503)


def redirecting(handler):
    reply(handler, 302, "Location: /elsewhere\r\n")


def hanging_up(handler):
    pass


@pytest.mark.parametrize(
    "server", [silent, slow, dripping, endless_page, swallowing_uploads, failing, redirecting, hanging_up]
)
def test_a_bad_server_costs_a_warning(machine, server):
    with serving(server) as (url, requests):
        result = machine(url, timeout=1)
    assert (set(ids(result)), result["compiled"]) == ({"cache-remote"}, MODULES)
    assert ("GET", "/elsewhere") not in requests


def test_a_dead_server_costs_a_warning(machine):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert ids(machine(f"http://127.0.0.1:{closed.getsockname()[1]}")) == ["cache-remote"]


def test_requests_overlap_and_no_key_is_asked_for_twice(machine):
    running, most = [], []

    def count(handler):
        running.append(handler)
        time.sleep(0.1)
        most.append(sum(other.command == "GET" for other in list(running)))
        running.remove(handler)
        healthy(handler)

    with serving(count) as (url, requests):
        assert ids(machine(url)) == []
    assert max(most) > 1
    assert len(requests) == len(set(requests))
