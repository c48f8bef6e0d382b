"""Hundreds of jobs on three workers while one is killed every few seconds and clients poll and predict.

python -m benchmarks.soak [--sqlite] [--jobs 500]. It exits with status 1 if any promise was broken.
"""

import random
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

import httpx
import typer

from benchmarks.harness import MB, print_table, resident, scratch
from tests.deployment.cluster import Cluster, essence, noise, query
from tests.harness import Api, Postgres

Json = dict[str, Any]

POLLERS, PREDICTORS = 200, 4
KILL_EVERY = 4  # seconds
SEEDS = 10  # Jobs differ only by their seed, so few undisturbed runs are needed to check them all.
STUCK_AFTER = 120  # seconds in which no job ends
FLAT = 1.1  # the most that memory may grow after the first fifth of the jobs
FINAL = ("succeeded", "failed", "cancelled")


class Soak:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster, self.done = cluster, threading.Event()
        self.table = cluster.api.upload(noise(5000))
        self.models = [cluster.api.train(self.table, "y", seed=seed) for seed in range(SEEDS)]
        self.rows = noise(5, seed=1).to_dicts()
        self.predictions = cluster.api.predict(self.models[0], self.rows)
        self.jobs: list[Json] = []
        self.tally: Counter[str] = Counter()
        self._counting = threading.Lock()

    def count(self, event: str) -> None:
        with self._counting:
            self.tally[event] += 1

    def client(self, number: int, name: str, call: Callable[[Api], bool], pause: float) -> None:
        with Api(self.cluster.servers[number % 2].url) as api:
            while not self.done.wait(pause):
                try:
                    self.count(name if call(api) else f"failed {name}")
                except (httpx.TransportError, AssertionError):
                    self.count(f"failed {name}")

    def poll(self, api: Api) -> bool:
        job = random.choice(self.jobs)
        return bool(api.job(job, wait=3)["id"] == job["id"])

    def predict(self, api: Api) -> bool:
        return bool(api.predict(self.models[0], self.rows) == self.predictions)

    def kill_workers(self) -> None:
        """The first worker is spared, so that its memory can be watched."""
        while not self.done.wait(KILL_EVERY):
            if ready := [worker for worker in self.cluster.workers[1:] if worker.logs("Worker ready")]:
                ready[0].kill()
                self.cluster.workers.remove(ready[0])
                self.cluster.add_worker()
                self.count("kills")

    def memory(self) -> tuple[int, int]:
        """Of the API, and of the spared worker."""
        api = resident(process for server in self.cluster.servers for process in server.family())
        return api, resident(self.cluster.workers[0].family())

    def wait_for(self, finished: int) -> None:
        """Until so many jobs have ended, or none has for a long time."""
        seen, deadline = -1, 0.0
        while seen < SEEDS + finished and (seen < 0 or time.monotonic() < deadline):
            [count] = query(self.cluster.url, f"SELECT count(*) FROM jobs WHERE status IN {FINAL}")
            if count > seen:
                seen, deadline = count, time.monotonic() + STUCK_AFTER
            time.sleep(0.5)

    def disturb(self, jobs: int) -> list[float]:
        """Run the jobs. Returns how much the API's memory and the worker's grew."""
        self.jobs = [self.cluster.api.submit(self.table, "y", seed=job % SEEDS) for job in range(jobs)]
        with ThreadPoolExecutor(POLLERS + PREDICTORS + 1) as threads:
            tasks = [threads.submit(self.kill_workers)]
            tasks += [threads.submit(self.client, n, "polls", self.poll, 2) for n in range(POLLERS)]
            tasks += [
                threads.submit(self.client, n, "predictions", self.predict, 0.05) for n in range(PREDICTORS)
            ]
            try:
                self.wait_for(jobs // 5)
                early = self.memory()
                self.wait_for(jobs)
                late = self.memory()
            finally:
                self.done.set()
        for task in tasks:
            task.result()
        rows = zip(("API", "Spared worker"), early, late, strict=True)
        print_table(
            "Memory, MB", ["", "After a fifth", "At the end"], [(n, a / MB, b / MB) for n, a, b in rows]
        )
        return [after / before for before, after in zip(early, late, strict=True)]

    def audit(self) -> None:
        api = self.cluster.api
        undisturbed = [essence(api, model["id"]) for model in self.models]
        for job in map(api.job, self.jobs):
            self.count(f"jobs {job['status']}")
            self.tally["attempts"] += job["attempts"]
            if job["status"] != "succeeded" or self.cluster.models_of(job) != [job["model_id"]]:
                self.count("failed to store exactly one model")
            elif essence(api, job["model_id"]) != undisturbed[job["params"]["seed"]]:
                self.count("failed to equal the undisturbed model")


def run(jobs: int = 500, sqlite: bool = False) -> None:
    with ExitStack() as stack:
        folder = stack.enter_context(scratch())
        url = f"sqlite:///{folder}/prunery.db" if sqlite else stack.enter_context(Postgres()).new_database()
        cluster = stack.enter_context(Cluster(folder, url, workers=3, worker_timeout=5, orphan_timeout=600))
        cluster.mend()
        soak = Soak(cluster)
        growth = soak.disturb(jobs)
        soak.audit()
    print_table("Soak", ["What", "How many"], sorted(soak.tally.items()))
    if any("failed" in event for event in soak.tally) or max(growth) > FLAT or not soak.tally["kills"]:
        sys.exit("The soak failed.")
    print("\nNo job was lost, stuck or doubled, no request failed, and memory stayed flat.")


if __name__ == "__main__":
    typer.run(run)
