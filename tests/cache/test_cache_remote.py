"""The shared cache, against nginx and against servers that misbehave, all on loopback."""

import functools
import itertools
import os
import re
import socket
import ssl
import struct
import subprocess
import time

import pytest

from support.project import ROOT
from support.remote import MODULES, Store, build_afresh, free_port, remote_environment, reply, serving, write_reference
from support.tiny import ids, wait_until, work

WRITER, READER = "write-secret", "read-secret"
NOTHING = (0, 0, 0)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return write_reference(tmp_path_factory.mktemp("reference"))


@pytest.fixture
def machine(reference, tmp_path):
    return functools.partial(build_afresh, reference, tmp_path / "machine")


def assert_second_machine_compiles_nothing(machine, url, **variables):
    first, second = machine(url, **variables), machine(url, **variables)
    assert (first["compiled"], ids(first), work(second), ids(second)) == (MODULES, [], NOTHING, [])


@pytest.fixture
def nginx(tmp_path):
    """Runs the configuration that the manual gives. Yields its address and its folder of entries."""
    folder = tmp_path / "nginx"
    (folder / "matgen").mkdir(parents=True)
    port = free_port()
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
    for token, status, count in (READER, 403, 1), ("wrong-secret", 401, 2):
        warnings = [d["message"] for d in machine(url, token=token)["diagnostics"]]
        assert [text.endswith(f"{status}; check MATGEN_REMOTE_TOKEN") for text in warnings] == [True] * count
        assert re.match(r"(\d+) of \1 uploads did not reach", warnings[-1])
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


def healthy(handler):
    reply(handler, 404 if handler.command == "GET" else 201)


def silent(handler):
    handler.rfile.read(1)


def slow(handler):
    time.sleep(2)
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
        dropped, left = machine(f"http://127.0.0.1:{closed.getsockname()[1]}")["diagnostics"]
    assert dropped["id"] == left["id"] == "cache-remote"
    assert dropped["message"].startswith("going on without") and "uploads did not reach" in left["message"]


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


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    os.close(handler.connection.detach())


def cut_short(handler):
    reply(handler, 200, "Content-Length: 1000\r\n")


def test_faults_that_pass_cost_nothing(machine):
    """Every request fails once or twice, in each of the ways by turns."""
    faults = itertools.cycle([reset, hanging_up, cut_short, *(functools.partial(reply, status=s) for s in (408, 429, 500, 502, 503))])
    store, attempts = Store(), {}

    def flaky(handler):
        count = attempts[handler.command, handler.path] = attempts.get((handler.command, handler.path), 0) + 1
        (store if count % (2 + int(handler.path[-1], 16) % 2) == 0 else next(faults))(handler)

    with serving(flaky) as (url, _):
        assert_second_machine_compiles_nothing(machine, url)


def test_pauses_grow_and_an_entry_that_keeps_failing_is_one_miss(machine):
    store, times = Store(), []

    def one_bad(handler):
        if handler.command == "GET" and len(store.get(handler.path, b"")) == max(map(len, store.values())):
            times.append(time.monotonic())
            reply(handler, 500)
        else:
            store(handler)

    with serving(store) as (url, _):
        machine(url)
    with serving(one_bad) as (url, _):
        result = machine(url, read_only="true")
    assert (ids(result), result["compiled"]) == (["cache-remote"], 2**4)
    assert len(times) == 6 and all(times[i + 1] - times[i] > 0.035 * 2**i for i in range(5))


def test_nothing_is_tried_again_before_retry_after(machine):
    store, times = Store(), {}

    def busy(handler):
        times.setdefault(handler.path, []).append(time.monotonic())
        if handler.path == next(iter(times)) and len(times[handler.path]) == 1:
            reply(handler, 429, "Retry-After: 1\r\n")
        else:
            store(handler)

    with serving(busy) as (url, _):
        assert ids(machine(url)) == []
    refused, again, *_ = next(iter(times.values()))
    assert again - refused >= 1
    with serving(lambda handler: reply(handler, 503, "Retry-After: 3600\r\n")) as (url, requests):
        assert "a wait of 3600 s" in machine(url)["diagnostics"][0]["message"]
    assert len(requests) == len(set(requests))


def test_a_miss_may_be_a_403(machine):
    store = Store()
    store.miss = 403
    with serving(store) as (url, _):
        assert_second_machine_compiles_nothing(machine, url)


def test_uploads_that_were_left_are_counted(machine):
    store = Store()
    with serving(lambda handler: reply(handler, 413) if len(handler.body) > 1000 else store(handler)) as (url, requests):
        (warning,) = machine(url)["diagnostics"]
    puts = sum(command == "PUT" for command, _ in requests)
    assert 0 < len(store) < puts and warning["message"].startswith(f"{puts - len(store)} of {puts} uploads")


def test_a_private_authority_is_trusted_only_when_named(machine, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(Store(), tls) as (url, requests):
        for variables in {}, {"ca": tmp_path / "absent.pem"}:
            assert machine(url, **variables)["diagnostics"][0]["message"].endswith("check 'remote_ca'")
        assert requests == []
        assert_second_machine_compiles_nothing(machine, url, ca=certificate)


def test_the_bazel_layout_passes_what_bazel_remote_checks(machine):
    """It takes only an ActionResult at /ac/ and 64 hex digits, and gives it back with the worker's address added."""
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="a.proto", syntax="proto3")
    fields = file.message_type.add(name="ActionResult").field
    fields.add(name="stdout_raw", number=5, type=12, label=1)
    fields.add(name="execution_metadata", number=9, type=12, label=1)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    ActionResult = message_factory.MessageFactory(pool).GetPrototype(pool.FindMessageTypeByName("ActionResult"))
    store = Store()

    def bazel_remote(handler):
        if handler.headers["Authorization"] != "Basic Y2k6c2VjcmV0":  # ci:secret
            return reply(handler, 401)
        if not re.fullmatch("/game/ac/[a-f0-9]{64}", handler.path):
            return reply(handler, 400)
        if handler.command == "PUT":
            result = ActionResult.FromString(handler.body)
            result.DiscardUnknownFields()
            result.execution_metadata = b"\x0a\x09127.0.0.1"
            handler.body = result.SerializeToString()
        store(handler)

    with serving(bazel_remote) as (url, _):
        assert_second_machine_compiles_nothing(machine, url + "/game", layout="bazel", user="ci", token="secret")
        assert "check 'remote_layout'" in machine(url, user="ci", token="secret")["diagnostics"][0]["message"]


@pytest.mark.parametrize("path, env, words", [
    ("/b", {"AWS_ACCESS_KEY_ID": "secret"}, "set both"),
    ("/b", {"AWS_REGION": "eu:ec2"}, "AWS_REGION"),
    ("/b", {"AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "AWS_SESSION_TOKEN": "secret\r\nX: y"}, "one line"),
    ("/b/c+d", {}, "the path"),
])
def test_s3_settings_that_cannot_be_signed_are_refused(reference, path, env, words):
    with serving(healthy) as (url, requests):
        message = reference.run("report", env=remote_environment(url + path, env, layout="s3"), status=2).stderr
    assert words in message and "secret" not in message and requests == []


def test_a_session_token_is_signed_and_every_signed_header_is_sent(machine):
    store, seen = Store(), []
    keys = {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_SESSION_TOKEN": "a/b+c=", "AWS_DEFAULT_REGION": "eu-west-1"}
    with serving(lambda handler: (seen.append(handler.headers), store(handler))) as (url, _):
        assert_second_machine_compiles_nothing(machine, url, layout="s3", env=keys)
    for headers in seen:
        signed = re.search(r"Credential=id/\d+/eu-west-1/s3/aws4_request, SignedHeaders=(.+?),", headers["Authorization"])[1].split(";")
        assert {"x-amz-security-token", "x-amz-content-sha256"} <= set(signed) and all(headers[name] for name in signed)
        assert headers["x-amz-security-token"] == "a/b+c="
