"""Several `prunery` processes that share nothing but a database."""

import signal
from contextlib import ExitStack, suppress
from functools import cached_property

import numpy as np
import polars as pl
import psutil
import sqlalchemy as sa

from tests.harness import PATIENCE, Command, Server, checked, until

# Options that make a job on `noise(ROWS)` last about a second, or for longer than any test.
ROWS = 20_000
SLOW = {"folds": 30, "pruning": ["ccp_1se"]}
ENDLESS = {"folds": 1000}


def noise(rows, columns=10, seed=0):
    """A table whose target, `y`, grows a large tree."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(columns, rows))
    y = x[0] + random.normal(size=rows)
    return pl.DataFrame({"y": y} | {f"x{i}": column for i, column in enumerate(x)})


def essence(api, model_id):
    """All of a model that does not depend on when and where it was trained."""
    model, path, tree = (checked(api.get(f"/v1/models/{model_id}{part}")) for part in ("", "/path", "/tree"))
    return model["variants"], model["chosen"], path["steps"], tree["nodes"]


def connect(url):
    return sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)


def query(url, statement, **values):
    with connect(url).connect() as connection:
        return connection.scalars(sa.text(statement), values).all()


class Worker(Command):
    def __init__(self, folder, **settings):
        super().__init__(folder, "worker", **settings)

    def signal_all(self, number):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    def started(self, job):
        """The log lines of this worker's attempts at the job."""
        return [line for line in self.logs("Job started") if line["job_id"] == job["id"]]


class Cluster(ExitStack):
    def __init__(self, folder, url, apis=2, workers=2, **settings):
        super().__init__()
        self.folder, self.url, self._wanted = folder, url, (apis, workers)
        self.settings = {"database_url": url, "worker_timeout": 3, "orphan_timeout": 8, **settings}
        self.servers, self.workers = [], []

    @property
    def api(self):
        return self.servers[0].api

    def add_worker(self):
        self.workers.append(self.enter_context(Worker(self.folder, **self.settings)))

    def mend(self):
        """Start all the processes that are lacking, at once, and wait for them."""
        apis, workers = self._wanted
        for processes in (self.servers, self.workers):
            processes[:] = [each for each in processes if each.process.poll() is None]
        while len(self.servers) < apis:
            self.servers.append(self.push(Server(self.folder, "--no-worker", **self.settings)))
        while len(self.workers) < workers:
            self.add_worker()
        for worker in self.workers:
            worker.until(lambda worker=worker: worker.logs("Worker ready"))
        for server in self.servers:
            server.until(lambda server=server: server.workers() == workers)

    def cancel_all(self):
        if self.servers[0].process.poll() is None:
            for job in checked(self.api.get("/v1/jobs", params={"status": ["queued", "running"]}))["items"]:
                self.api.post(f"/v1/jobs/{job['id']}/cancel")

    @cached_property
    def table(self):
        return self.api.upload(noise(ROWS))

    @cached_property
    def small_table(self):
        return self.api.upload(noise(100))

    @cached_property
    def undisturbed(self):
        """What a SLOW job makes when nothing goes wrong."""
        return essence(self.api, self.api.train(self.table, "y", **SLOW)["id"])

    def start(self, options):
        """A job, the worker that is running it, and the process that trains it."""
        job = self.api.submit(self.table, "y", **options)
        return job, *self.runner_of(job)

    def runner_of(self, job, attempt=1):
        def attempts():
            found = [(line, worker) for worker in self.workers for line in worker.started(job)]
            return sorted(found, key=lambda pair: pair[0]["time"])[attempt - 1 :]

        line, worker = until(attempts)[0]
        return worker, psutil.Process(line["trainer"])

    def freeze(self, worker):
        """SIGSTOP, at a moment when it does not hold SQLite's one write lock."""
        with connect(self.url).connect() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            worker.signal_all(signal.SIGSTOP)
            until(lambda: worker.family()[0].status() == psutil.STATUS_STOPPED)

    def finished(self, job):
        return self.api.job(job, wait=PATIENCE)

    def models_of(self, job):
        return query(self.url, "SELECT id FROM models WHERE job_id = :job", job=job["id"])

    def assert_undisturbed(self, job):
        """The SLOW job succeeds, with one model, the same as if nothing had happened. Returns the job."""
        job = self.finished(job)
        assert job["status"] == "succeeded", job
        assert self.models_of(job) == [job["model_id"]]
        assert essence(self.api, job["model_id"]) == self.undisturbed
        return job
