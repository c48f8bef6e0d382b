"""Many clients, API processes and workers at once."""

import json
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.deployment.cluster import ENDLESS, noise, query
from tests.harness import checked, has_ended, until


def test_twenty_simultaneous_submits_with_one_key_make_one_job(cluster):
    request = {"dataset_id": cluster.small_table["id"], "target": "y"}

    def submit(client):
        api = cluster.servers[client % 2].api
        return checked(api.post("/v1/jobs", json=request, headers={"Idempotency-Key": "once"}))

    with ThreadPoolExecutor(20) as clients:
        jobs = list(clients.map(submit, range(20)))
    stored = query(cluster.url, "SELECT id FROM jobs WHERE idempotency_key = 'once'")
    assert [job["id"] for job in jobs] == stored * 20
    assert [cluster.finished(jobs[0])["model_id"]] == cluster.models_of(jobs[0])


def test_cancel_racing_with_finish_has_one_winner(cluster):
    """The pause before the cancel homes in on the moment at which the job ends."""
    pause, jitter, outcomes = 0.02, random.Random(0), []
    while len(outcomes) < 12 or len({won for _, won in outcomes}) < 2:
        job = cluster.api.submit(cluster.small_table, "y")
        time.sleep(pause * jitter.uniform(0.8, 1.2))
        reply = cluster.servers[1].api.post(f"/v1/jobs/{job['id']}/cancel")
        assert reply.status_code in (200, 409)
        outcomes.append((job, reply.is_success))
        pause *= 1.3 if reply.is_success else 0.6
    until(lambda: query(cluster.url, "SELECT id FROM blobs WHERE owner IS NULL") == [], 60)
    for job, cancel_won in outcomes:
        job = cluster.api.job(job)
        assert job["status"] == ("cancelled" if cancel_won else "succeeded")
        assert cluster.models_of(job) == ([] if cancel_won else [job["model_id"]])


def test_cancel_ends_the_training_process(cluster):
    job, worker, trainer = cluster.start(ENDLESS)
    assert checked(cluster.api.post(f"/v1/jobs/{job['id']}/cancel"))["status"] == "cancelled"
    until(lambda: has_ended(trainer), 10)
    assert worker.process.poll() is None
    assert cluster.models_of(job) == []


def test_a_small_job_passes_big_ones_while_capacity_is_free(cluster):
    big = [cluster.start(ENDLESS)[0] for _ in cluster.workers]
    cluster.api.train(cluster.small_table, "y")
    assert [cluster.api.job(job)["status"] for job in big] == ["running", "running"]


def _read_reply(connection):
    with connection.makefile("rb") as reply:
        return json.loads(reply.read().partition(b"\r\n\r\n")[2])


def test_long_polls_hold_no_thread_or_database_connection_each(cluster):
    job, _, trainer = cluster.start(ENDLESS)
    trainer.suspend()
    server = cluster.servers[1]
    [process], polls = server.family(), 200
    request = f"GET /v1/jobs/{job['id']}?wait=300 HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    threads, files = process.num_threads(), process.num_fds()
    with ExitStack() as stack:
        clients = [
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))) for _ in range(polls)
        ]
        for client in clients:
            client.sendall(request.encode())
        assert server.api.job(job)["status"] == "running"  # It waits its turn behind their first reads.
        assert process.num_threads() - threads < 10
        assert process.num_fds() - files < polls + 20
        cluster.api.post(f"/v1/jobs/{job['id']}/cancel")
        assert {_read_reply(client)["status"] for client in clients} == {"cancelled"}


def test_deletes_free_the_space(cluster):
    def stored():
        return sum(query(cluster.url, "SELECT length(data) FROM chunks"))

    def on_disk():  # PostgreSQL's files are up to its autovacuum.
        return sum(file.stat().st_size for file in Path(cluster.folder).glob("prunery.db*"))

    until(lambda: query(cluster.url, "SELECT id FROM blobs WHERE owner IS NULL") == [], 60)
    before, file_before = stored(), on_disk()
    dataset = cluster.api.upload(noise(50_000, 40))
    model = cluster.api.train(dataset, "y", folds=0, max_depth=6)
    assert stored() > before + 10_000_000
    assert cluster.api.delete(f"/v1/datasets/{dataset['id']}").status_code == 204
    assert cluster.api.delete(f"/v1/models/{model['id']}").status_code == 204
    until(lambda: stored() == before and on_disk() < file_before + 2_000_000, 30)


def test_the_queue_keeps_nothing_of_finished_jobs(cluster):
    cluster.api.train(cluster.small_table, "y")
    table = "workflow_status" if cluster.url.startswith("sqlite") else "dbos.workflow_status"
    until(lambda: query(cluster.url, f"SELECT count(*) FROM {table}") == [0], 30)
