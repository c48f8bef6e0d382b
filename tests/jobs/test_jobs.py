"""The job routes."""

from datetime import datetime
from itertools import pairwise

import pytest

from tests.deployment.cluster import ROWS, SLOW, noise
from tests.harness import DATA, Server, checked


@pytest.fixture(scope="module")
def penguins(api):
    return api.upload(DATA / "penguins.csv")


@pytest.fixture(scope="module")
def workerless(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("workerless"), "--no-worker", max_queued_jobs=3) as server:
        yield server.api


@pytest.fixture
def idle(workerless):
    """A service whose jobs stay queued."""
    yield workerless
    for job in checked(workerless.get("/v1/jobs", params={"status": "queued"}))["items"]:
        checked(workerless.post(f"/v1/jobs/{job['id']}/cancel"))


def problem(reply):
    assert reply.headers["Content-Type"] == "application/problem+json"
    return reply.status_code, reply.json()["code"]


def test_a_job_from_submit_to_delete(api, penguins):
    reply = api.post("/v1/jobs?wait=60", json={"dataset_id": penguins["id"], "target": "species"})
    job = reply.json()
    assert (reply.status_code, job["status"], job["attempts"], job["error"]) == (202, "succeeded", 1, None)
    assert (job["progress"]["fraction"], job["params"]["folds"]) == (1, 10)
    times = [job[f"{event}_at"] for event in ("created", "started", "finished")]
    assert all(time.endswith("Z") for time in times)
    assert times == sorted(times, key=datetime.fromisoformat)
    location = reply.headers["Location"]
    assert checked(api.get(location)) == job
    assert problem(api.post(f"{location}/cancel")) == (409, "job_finished")
    assert api.delete(location).status_code == 204
    assert problem(api.get(location, params={"wait": 60})) == (404, "job_not_found")
    assert checked(api.get(f"/v1/models/{job['model_id']}"))["job_id"] == job["id"]


def test_the_echoed_params_can_be_submitted_again(api, penguins):
    params = api.submit(penguins, "species", wait=60)["params"]
    assert checked(api.post("/v1/jobs?wait=60", json=params))["params"] == params


def test_progress_moves_and_never_falls(api):
    job, fractions = api.submit(noise(ROWS), "y", **SLOW | {"folds": 100}), []
    while job["status"] in ("queued", "running"):
        job = api.job(job, wait=0.05)
        fractions.append(job["progress"]["fraction"])
    assert fractions == sorted(fractions)
    assert any(0 < fraction < 1 for fraction in fractions)
    assert fractions[-1] == 1


def test_a_failed_job_says_why(api, penguins):
    job = api.submit(penguins, "species", wait=60, max_leaves=2, choose="ccp_min")
    assert (job["status"], job["attempts"], job["model_id"]) == ("failed", 1, None)
    assert "max_leaves" in job["error"]["detail"]


def test_an_idempotency_key_lasts_as_long_as_its_job(api, penguins):
    def submit(**options):
        request = {"dataset_id": penguins["id"], "target": "species", **options}
        return api.post("/v1/jobs?wait=60", json=request, headers={"Idempotency-Key": "lasting"})

    first = checked(submit(seed=1, folds=5))
    assert checked(submit(folds=5, seed=1)) == first
    assert problem(submit(seed=2, folds=5)) == (422, "idempotency_key_reused")
    api.delete(f"/v1/jobs/{first['id']}")
    assert checked(submit(seed=2))["id"] != first["id"]


def test_the_etag_changes_with_the_job(idle):
    path = f"/v1/jobs/{idle.submit(DATA / 'penguins.csv', 'species')['id']}"
    tag = idle.get(path).headers["ETag"]
    for known in (tag, f'"other", W/{tag}'):
        unchanged = idle.get(path, params={"wait": 0.05}, headers={"If-None-Match": known})
        assert (unchanged.status_code, unchanged.content, unchanged.headers["ETag"]) == (304, b"", tag)
    idle.post(f"{path}/cancel")
    assert checked(idle.get(path, headers={"If-None-Match": tag}))["status"] == "cancelled"


def test_an_unfinished_job_keeps_itself_and_its_dataset(idle):
    dataset = idle.upload(DATA / "penguins.csv")
    path = f"/v1/jobs/{idle.submit(dataset, 'species')['id']}"
    assert problem(idle.delete(path)) == (409, "job_unfinished")
    assert problem(idle.delete(f"/v1/datasets/{dataset['id']}")) == (409, "dataset_in_use")
    assert checked(idle.post(f"{path}/cancel")) == checked(idle.post(f"{path}/cancel"))
    assert idle.delete(f"/v1/datasets/{dataset['id']}").status_code == 204


def test_a_full_queue_refuses_new_jobs_but_not_repeats(idle):
    request = {"dataset_id": idle.upload(DATA / "penguins.csv")["id"], "target": "species"}

    def submit(key):
        return idle.post("/v1/jobs", json=request, headers={"Idempotency-Key": key})

    jobs = [checked(submit(key)) for key in "abc"]
    refused = submit("d")
    assert problem(refused) == (429, "queue_full")
    assert int(refused.headers["Retry-After"]) > 0
    assert checked(submit("a")) == jobs[0]
    idle.post(f"/v1/jobs/{jobs[0]['id']}/cancel")
    assert submit("d").status_code == 202


def test_lists_filter_and_page(idle):
    dataset, jobs = idle.upload(DATA / "penguins.csv"), []
    for number in range(7):
        jobs.insert(0, idle.submit(dataset, "species"))
        if number % 3:
            jobs[0] = checked(idle.post(f"/v1/jobs/{jobs[0]['id']}/cancel"))
    ids = [job["id"] for job in jobs]

    def listed(**params):
        page = checked(idle.get("/v1/jobs", params={"limit": 2, **params}))
        return page["items"] + (listed(**params | {"cursor": page["next"]}) if page["next"] else [])

    assert listed(id=ids) == listed(id=ids, status=["queued", "cancelled"]) == jobs
    assert listed(status="queued") == jobs[::3]
    assert listed(id=ids, created_before=jobs[2]["created_at"]) == jobs[3:]
    for everything in (listed(), listed(status=["queued", "cancelled"])):
        assert everything[:7] == jobs
        assert all(newer["id"] != older["id"] for newer, older in pairwise(everything))
    assert problem(idle.get("/v1/jobs?cursor=nonsense")) == (422, "invalid_cursor")
