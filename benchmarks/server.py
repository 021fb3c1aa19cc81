"""Requests per second of `adagate serve` against the SVM pipeline behind the same FastAPI and uvicorn.

32 clients on loopback each keep one connection open and send one test text at a time. They write prepared
bytes to bare sockets and parse the answers afterwards, so the server is the bottleneck; the table shows
how busy the clients were. Every answer is compared with the library's.
"""

import json
import multiprocessing
import pickle
import re
import selectors
import socket
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle

import numpy as np
from fastapi import FastAPI, Request, Response

import adagate
from adagate.runtime.model import Model
from adagate.server.app import create_app
from adagate.server.listening import listen, run_server
from common import parser_for, print_table, read_split
from workloads import our_model, svm_model

CLIENTS = 32
CONTENT_LENGTH = re.compile(rb"content-length: (\d+)\r\n(?:[^\r]+\r\n)*\r\n")


def adagate_answers(model, texts):
    found = model.classify(texts)
    return list(zip(found.labels.tolist(), found.confidence.tolist(), strict=True))


def svm_answers(pipeline, texts):
    """One pass gives the label and, as its confidence, the margin."""
    margins = pipeline.decision_function(texts)
    margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
    return list(zip(pipeline.classes_[margins.argmax(1)].tolist(), margins.max(1).tolist(), strict=True))


def svm_app(pipeline):
    """At its quickest: no validation, and no thread pool."""
    app = FastAPI()

    @app.post("/predict")
    async def predict(request: Request):
        answers = svm_answers(pipeline, (await request.json())["texts"])
        rows = [{"label": label, "confidence": confidence} for label, confidence in answers]
        return Response(json.dumps({"predictions": rows}), media_type="application/json")

    return app


def serve_adagate(file, listener):
    run_server(create_app(Model(file, threads=1)), listener)


def serve_svm(pipeline, listener):
    run_server(svm_app(pipeline), listener)


@contextmanager
def running(serve, model):
    with listen("127.0.0.1", 0) as listener:
        process = multiprocessing.get_context("spawn").Process(target=serve, args=(model, listener))
        process.start()
        try:
            yield listener.getsockname()
        finally:
            process.terminate()
            process.join()


def http_request(text):
    body = json.dumps({"texts": [text]})
    headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST /predict HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


def load(address, requests, seconds):
    """Each exchange's text number, raw response and seconds."""
    exchanges, numbers = [], cycle(range(len(requests)))
    deadline = time.perf_counter() + seconds
    with selectors.DefaultSelector() as selector, ExitStack() as connections:
        asked = {}

        def ask(connection):
            number = next(numbers)
            asked[connection] = number, bytearray(), time.perf_counter()
            connection.sendall(requests[number])

        for _ in range(CLIENTS):
            connection = connections.enter_context(socket.create_connection(address))
            selector.register(connection, selectors.EVENT_READ)
            ask(connection)
        while asked:
            for key, _ in selector.select():
                number, response, start = asked[key.fileobj]
                response += (received := key.fileobj.recv(65536))
                head = CONTENT_LENGTH.search(response)
                if received and not (head and len(response) >= head.end() + int(head[1])):
                    continue
                exchanges.append((number, response, time.perf_counter() - start))
                if received and time.perf_counter() < deadline:
                    ask(key.fileobj)
                else:
                    del asked[key.fileobj]
                    selector.unregister(key.fileobj)
    return exchanges


def is_same(response, expected):
    [found] = json.loads(response.partition(b"\r\n\r\n")[2])["predictions"]
    return found["label"] == expected[0] and abs(found["confidence"] - expected[1]) < 1e-3


def measure(serve, model, texts, expected, seconds):
    requests = list(map(http_request, texts))
    with running(serve, model) as address:
        load(address, requests, 0)  # waits for the server to start
        load(address, requests, 1)
        start, busy_start = time.perf_counter(), time.process_time()
        exchanges = load(address, requests, seconds)
        elapsed, busy = time.perf_counter() - start, time.process_time() - busy_start
    answered = [
        (number, response) for number, response, _ in exchanges if response.startswith(b"HTTP/1.1 200")
    ]
    median, slow = 1000 * np.quantile([taken for *_, taken in exchanges], [0.5, 0.99])
    return {
        "requests/s": f"{len(answered) / elapsed:,.0f}",
        "median ms": f"{median:.1f}",
        "99% ms": f"{slow:.1f}",
        "failed": len(exchanges) - len(answered),
        "unlike the library": sum(not is_same(response, expected[number]) for number, response in answered),
        "clients' share of a core": f"{busy / elapsed:.0%}",
    }


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--sets", nargs="+", default=["sst2", "ag-news"])
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()

    table = []
    for name in args.sets:
        texts = read_split(args.data, name, "test").texts
        model = adagate.load(our_model(args.data, name))
        svm = pickle.loads(svm_model(args.data, name).read_bytes())
        results = {
            "adagate": measure(serve_adagate, model.file, texts, adagate_answers(model, texts), args.seconds),
            "SVM": measure(serve_svm, svm, texts, svm_answers(svm, texts), args.seconds),
        }
        table += [[name, server, *result.values()] for server, result in results.items()]
    print_table(["set", "server", *results["SVM"]], table)


if __name__ == "__main__":
    main()
