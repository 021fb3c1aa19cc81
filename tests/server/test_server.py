import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import adagate
from adagate.server.limits import Limits
from adagate.server.listening import listen


@pytest.fixture(scope="module")
def model(trained):
    return adagate.load(trained("fast", "review"))


@pytest.fixture(scope="module")
def client(serve, model):
    return serve(model, limits=Limits(body_bytes=10_000, rows=100))


def post_head(port, length, *more):
    """A connection to our own server that has sent the headers of a request, but no body."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    lines = ["POST /predict HTTP/1.1", "Host: 127.0.0.1", f"Content-Length: {length}", *more, "\r\n"]
    connection.sendall("\r\n".join(lines).encode())
    return connection


@pytest.mark.parametrize("count", [0, 1, 100])
def test_answers_are_the_librarys(client, model, count):
    asked = {
        "texts": ["great, and superb 很好"] * count,
        "users": ["user1@example.com"] * count,
        "products": [7] * count,
    }
    expected = model.classify(*asked.values())
    pairs = zip(expected.labels, expected.confidence, strict=True)
    assert client.post("/predict", json=asked).json() == {
        "predictions": [{"label": label, "confidence": confidence} for label, confidence in pairs]
    }


def test_several_labels_probabilities_and_abstention(serve, trained):
    client = serve(adagate.load(trained("fast", "multi")), min_confidence=1)
    asked = {"texts": ["pizza soup and rain snow"]}
    assert client.post("/predict", json=asked).json()["predictions"][0]["label"] is None
    [found] = client.post("/predict", json=asked | {"min_confidence": 0, "probabilities": True}).json()[
        "predictions"
    ]
    assert found["label"] == ["food", "weather"]
    assert found["probabilities"]["food"] > found["probabilities"]["sport"]


def test_explanations_are_the_librarys(client, model):
    found = client.post("/explain", json={"texts": ["Great. Awful."], "label": 5}).json()
    assert found == {"explanations": [model.explain(["Great. Awful."], label=5)[0].to_dict()]}


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/predict", "{", 422, "Invalid JSON"),
        ("/predict", r'{"texts": ["\ud83d"]}', 422, "Invalid JSON"),
        ("/predict", '{"text": "a"}', 422, "text"),
        ("/predict", '{"texts": ["a", null]}', 422, "texts.1"),
        ("/predict", '{"texts": ["a"], "users": []}', 422, "1 texts but 0 users"),
        ("/predict", '{"texts": ["a"], "min_confidence": NaN}', 422, "min_confidence"),
        ("/predict", json.dumps({"texts": [""] * 101}), 422, "limit is 100"),
        ("/explain", json.dumps({"texts": [""] * 33}), 422, "limit is 32"),
        ("/explain", '{"texts": ["a"], "label": "music"}', 422, "no label"),
        ("/predict", [b" " * 6000] * 2, 413, "10,000 bytes"),  # in chunks, with no declared length
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_refused_with_its_reason(client, path, body, status, message):
    response = client.post(path, content=body)
    assert response.status_code == status
    assert message in response.json()["detail"]


def test_a_declared_excess_is_refused_before_it_is_sent(client):
    with post_head(client.base_url.port, 10**9) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_body_that_never_comes_is_given_up(client, monkeypatch):
    monkeypatch.setattr("adagate.server.messages._BODY_SECONDS", 0)
    with post_head(client.base_url.port, 10) as connection:
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_openapi_states_the_schemas_and_limits(client):
    described = client.get("/openapi.json").json()
    predict = described["paths"]["/predict"]["post"]
    assert described["paths"].keys() == {"/predict", "/explain", "/health"}
    assert (
        predict["requestBody"]["content"]["application/json"]["schema"]["properties"]["texts"]["maxItems"]
        == 100
    )
    assert "10,000 bytes" in predict["responses"]["413"]["description"]
    assert "evidence" in described["components"]["schemas"]["Word"]["properties"]


@pytest.mark.parametrize("path", ["/predict", "/explain"])
def test_health_answers_during_a_large_request(client, model, monkeypatch, path):
    started, release, classify = threading.Event(), threading.Event(), model.classify

    def held(*args, **kwargs):
        started.set()
        assert release.wait(30)
        return classify(*args, **kwargs)

    monkeypatch.setattr(model, "classify", held)
    with ThreadPoolExecutor() as pool:
        large = pool.submit(client.post, path, json={"texts": ["great" + " " * 5000]})
        assert started.wait(30)
        assert client.get("/health").json()["status"] == "ok"
        release.set()
        assert large.result().status_code == 200


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM")
def test_shutdown_finishes_a_request_in_flight(trained):
    command = [
        sys.executable,
        "-c",
        "from adagate.cli import main; main()",
        "serve",
        trained(),
        "--port",
        "0",
    ]
    body = b'{"texts": ["pizza soup"]}'
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
            with post_head(port, len(body), "Expect: 100-continue") as connection:
                assert b"100 Continue" in connection.recv(100)
                server.send_signal(signal.SIGTERM)
                with suppress(ConnectionError):  # until it stops accepting
                    for _ in range(600):
                        socket.create_connection(("127.0.0.1", port)).close()
                        time.sleep(0.05)
                connection.sendall(body)
                assert b'"label":"food"' in connection.makefile("rb").read()
            assert server.communicate(timeout=30)[1] == ""
        finally:
            server.kill()


def test_a_port_in_use_is_one_clear_error(cli, trained):
    with listen("127.0.0.1", 0) as taken:
        result = cli("serve", trained(), "--port", taken.getsockname()[1])
    assert result.code == 1
    assert "Choose another --port" in result.err
