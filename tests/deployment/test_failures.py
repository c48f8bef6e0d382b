"""An accepted job reaches one final state and stores at most one model, whatever dies."""

import signal
import socket

import pytest

from engine import cores
from tests.deployment.cluster import ENDLESS, SLOW, noise, query
from tests.harness import checked, has_ended, until


def test_processes_that_start_together_migrate_once_and_all_serve(cluster):
    assert query(cluster.url, "SELECT count(*) FROM alembic_version") == [1]
    job = cluster.servers[0].api.submit(cluster.small_table, "y")
    assert cluster.servers[1].api.job(job, wait=60)["status"] == "succeeded"
    for command in (*cluster.servers, *cluster.workers):
        assert [line for line in command.logs() if line["level"] == "ERROR"] == []


def test_a_killed_workers_job_is_taken_over(cluster):
    job, worker, trainer = cluster.start(SLOW)
    trainer.suspend()  # It cannot finish first, however fast the machine.
    worker.kill()
    assert cluster.assert_undisturbed(job)["attempts"] == 2
    lines = [line for each in cluster.workers if each is not worker for line in each.logs("Training began")]
    assert [line["threads"] for line in lines if line["job_id"] == job["id"]] == [max(cores() // 4, 1)]


def test_a_frozen_worker_loses_its_job_and_changes_nothing_when_it_wakes(cluster):
    job, worker, trainer = cluster.start(SLOW)
    cluster.freeze(worker)
    try:
        job = cluster.assert_undisturbed(job)
    finally:
        # The trainer alone, which goes on to its last write with nobody to stop it.
        trainer.resume()
        until(lambda: worker.logs("The job is no longer ours"), 60)
        worker.signal_all(signal.SIGCONT)
    assert job["attempts"] == 2
    until(lambda: cluster.servers[0].workers() == 2)
    assert cluster.assert_undisturbed(job) == job


def test_a_job_that_kills_its_process_fails_after_three_attempts(cluster):
    job = cluster.api.submit(cluster.table, "y", **ENDLESS)
    for attempt in (1, 2, 3):
        cluster.runner_of(job, attempt)[1].kill()
    job = cluster.finished(job)
    assert (job["status"], job["attempts"], job["error"]["code"]) == ("failed", 3, "job_crashed")
    assert "SIGKILL" in job["error"]["detail"]
    assert cluster.models_of(job) == []
    assert all(worker.process.poll() is None for worker in cluster.workers)


def test_sigterm_hands_the_job_back_without_costing_an_attempt(cluster):
    job, worker, trainer = cluster.start(SLOW)
    trainer.suspend()
    assert worker.stop() == 0
    assert cluster.servers[0].workers() == 1
    assert has_ended(trainer)
    assert cluster.assert_undisturbed(job)["attempts"] == 1


def _send(server, body, length):
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(
        b"POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % length
    )
    connection.sendall(body)
    return connection


def test_an_api_killed_mid_upload_leaves_nothing_behind(cluster):
    """One upload is still arriving, and another is half stored."""
    victim, body = cluster.servers[1], noise(100_000, 40).write_csv(float_precision=12).encode()
    datasets = checked(cluster.api.get("/v1/datasets"))

    def unowned():
        return query(cluster.url, "SELECT id FROM blobs WHERE owner IS NULL")

    until(lambda: not unowned())
    with _send(victim, body[:2_000_000], len(body)), _send(victim, body, len(body)):
        until(unowned, 60, every=0.001)
        victim.kill()
    assert unowned()
    assert checked(cluster.api.get("/v1/datasets")) == datasets
    until(lambda: not unowned(), 60)
    assert query(cluster.url, "SELECT blob_id FROM chunks WHERE blob_id NOT IN (SELECT id FROM blobs)") == []
    assert list(victim.temporary.iterdir()) == []


@pytest.mark.parametrize("running_cluster", ["postgresql"], indirect=True)
def test_postgresql_restarted_mid_job(cluster, postgres):
    model, row = cluster.api.train(cluster.small_table, "y"), noise(1).to_dicts()
    prediction = cluster.api.predict(model, row)
    job, worker, trainer = cluster.start(SLOW)
    trainer.suspend()
    postgres.stop()
    try:
        trainer.resume()
        for path in ("/readyz", f"/v1/jobs/{job['id']}", "/v1/datasets"):
            reply = cluster.api.get(path)
            assert (reply.status_code, reply.json()["code"]) == (503, "database_unavailable")
            assert "Retry-After" in reply.headers
        assert cluster.api.get("/healthz").status_code == 200
        assert "prunery_database_up 0.0" in cluster.api.get("/metrics").text
        until(lambda: len(worker.logs("No heartbeat")) > 6)  # by when every heartbeat is stale
        assert cluster.api.predict(model, row) == prediction
    finally:
        postgres.start()
    assert cluster.assert_undisturbed(job)["attempts"] == 1
    assert cluster.api.train(cluster.small_table, "y")["variants"] == model["variants"]
