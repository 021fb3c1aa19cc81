import threading
from contextlib import ExitStack

import httpx
import pytest
import uvicorn

from adagate.server.app import create_app
from adagate.server.listening import address, listen


@pytest.fixture(scope="module")
def serve():
    """`serve(model, **options)` starts a server on a free loopback port, and gives a client of it."""
    with ExitStack() as stack:

        def start(model, **options):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            server = uvicorn.Server(uvicorn.Config(create_app(model, **options), log_config=None))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return stack.enter_context(httpx.Client(base_url=address(listener), trust_env=False, timeout=60))

        yield start
