"""`prunery serve` from start to stop."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import psutil
import pytest

from tests.deployment.cluster import ENDLESS, ROWS, SLOW, noise
from tests.harness import DATA, Command, checked, has_ended, until


def test_the_demo_trains_and_a_restart_serves_the_same_predictions(start_server):
    rows = pl.read_csv(DATA / "penguins.csv", null_values="NA").to_dicts()
    first = start_server("--demo")
    first.until(lambda: "Still serving" in first.output.read_text())
    assert "Gentoo" in first.output.read_text()
    first.api.train(DATA / "penguins.csv", "body_mass_g")
    first.api.train(DATA / "penguins.csv", "island", algorithm="c4.5")
    models = checked(first.api.get("/v1/models"))["items"]
    assert len(models) == 3

    def predictions(api):
        return [api.predict(model, rows, subtree=tree) for model in models for tree in ("full", "leaves:3")]

    before, family = predictions(first.api), first.family()
    assert first.stop() == 0
    until(lambda: all(map(has_ended, family)), 10)
    second = start_server()
    assert predictions(second.api) == before
    second.api.train(DATA / "penguins.csv", "species")
    assert "compil" not in second.output.read_text().lower()


def test_serve_replaces_its_worker_and_nothing_outlives_it(start_server):
    server = start_server(worker_timeout=600)  # Nobody has to wait for the worker's silence.
    job = server.api.submit(noise(ROWS), "y", **SLOW)
    until(lambda: server.logs("Job started"))
    worker, trainer = server.worker_family()
    worker.kill()
    job = server.api.job(job, wait=120)
    assert (job["status"], job["attempts"]) == ("succeeded", 2)
    assert has_ended(trainer)
    family = server.family()
    server.process.kill()
    until(lambda: all(map(has_ended, family)), 30)


def test_a_job_past_the_time_limit_fails(start_server):
    server = start_server(job_timeout=0.5)
    job = server.api.submit(noise(ROWS), "y", wait=120, **ENDLESS)
    assert (job["status"], job["attempts"], job["error"]["code"]) == ("failed", 1, "job_timeout")
    assert "PRUNERY_JOB_TIMEOUT" in job["error"]["detail"]


def test_ctrl_c_answers_long_polls_and_keeps_the_job(start_server):
    server = start_server()
    job = server.api.submit(noise(ROWS), "y", **ENDLESS)
    until(lambda: server.logs("Job started"))
    with ThreadPoolExecutor() as client:
        poll = client.submit(server.api.job, job, wait=300)
        until(lambda: server.api.job(job)["progress"]["fraction"] > 0)
        for process in server.family():  # as a terminal does
            process.send_signal(signal.SIGINT)
        assert poll.result(30)["status"] in ("running", "queued")
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.output.read_text()
    job = start_server("--no-worker").api.job(job)
    assert (job["status"], job["attempts"]) == ("queued", 0)


def refusal(folder, *arguments, **settings):
    with Command(folder, "serve", *arguments, **settings) as command:
        assert command.process.wait(60) != 0
        assert "Traceback" not in command.output.read_text()
        return command.output.read_text()


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("settings", [{}, {"read_keys": "r"}, {"api_keys": " , "}])
def test_another_address_needs_api_keys(tmp_path, settings):
    assert "Set PRUNERY_API_KEYS" in refusal(tmp_path, "--host", "0.0.0.0", "--port", 0, **settings)


def test_a_bad_setting_is_named_and_not_quoted(tmp_path):
    output = refusal(tmp_path, database_url="mysql://me:hunter2@localhost/db", jobs_per_worker="none")
    assert "PRUNERY_DATABASE_URL" in output
    assert "PRUNERY_JOBS_PER_WORKER" in output
    assert "hunter2" not in output


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal(tmp_path, "--port", taken.getsockname()[1])
