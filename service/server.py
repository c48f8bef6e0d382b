"""`prunery serve`: the API's processes, and a worker beside them."""

import logging
import os
import signal
import sys
import threading
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import uvicorn
from uvicorn.supervisors import Multiprocess

from service.worker.start import own_worker

log = logging.getLogger(__name__)


def _configure(host: str, port: int, processes: int) -> uvicorn.Config:
    return uvicorn.Config(
        "service.app:create_app",
        factory=True,
        host=host,
        port=port,
        workers=processes,
        lifespan="on",
        http="service.web.connection:Connection",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,  # longer than a load balancer's, so that it is never sent a closed connection
        timeout_graceful_shutdown=10,
        timeout_worker_healthcheck=60,
    )


def serve(host: str, port: int, processes: int, *, worker: bool, demo: bool) -> None:
    config = _configure(host, port, processes)
    for shutdown in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes these on once it has stopped.
        signal.signal(shutdown, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        socket = stack.enter_context(config.bind_socket())
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
        url = f"http://{name}:{socket.getsockname()[1]}"
        if worker:
            stack.enter_context(own_worker())

        from migrations import migrate  # It loads while the worker does.

        migrate(patience=30)
        if demo:
            from service.demo import run

            threading.Thread(target=run, args=[url], daemon=True).start()
        log.info("Serving at %s", url)
        if processes == 1:
            uvicorn.Server(config).run([socket])
        else:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(
                TemporaryDirectory(prefix="prunery-")
            )
            Multiprocess(config, [socket]).run()
