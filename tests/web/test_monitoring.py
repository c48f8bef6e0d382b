from prometheus_client.parser import text_string_to_metric_families

from tests.harness import DATA, Api, checked, until


def metric(api, name, **labels):
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def test_requests_are_counted_over_all_processes(guarded):
    route, sent = {"method": "GET", "route": "/v1/jobs/{id}"}, 0
    before = metric(guarded.api, "prunery_requests_total", status="404", **route)

    def both_processes_answered():
        nonlocal sent
        with Api(guarded.url, "read-secret") as api:
            api.get("/v1/jobs/counted")
        sent += 1
        lines = guarded.logs("Request")
        return len({line["pid"] for line in lines if line["path"] == "/v1/jobs/counted"}) == 2

    until(both_processes_answered)
    until(lambda: metric(guarded.api, "prunery_requests_total", status="404", **route) == before + sent, 10)
    assert metric(guarded.api, "prunery_request_duration_seconds_count", **route) >= sent


def test_jobs_and_workers_are_measured(guarded):
    api = guarded.api
    before = metric(api, "prunery_job_duration_seconds_count", status="succeeded")
    dataset, (worker, *_) = api.upload(DATA / "weather.csv"), guarded.worker_family()
    api.train(dataset, "play")
    assert metric(api, "prunery_job_duration_seconds_count", status="succeeded") == before + 1
    assert metric(api, "prunery_job_duration_seconds_sum") > 0
    assert metric(api, "prunery_workers_alive") == 1
    worker.terminate()
    until(lambda: metric(api, "prunery_workers_alive") == 0)
    job = api.submit(dataset, "play")
    assert metric(api, "prunery_queue_depth") == 1
    assert api.job(job, wait=120)["status"] == "succeeded"
    assert metric(api, "prunery_queue_depth") == 0


def test_logs_link_a_request_to_its_job_and_hold_no_keys_or_data(guarded):
    table = "colour,size\n" + "vermilion,tiny\nchartreuse,huge\n" * 20
    request = {"dataset_id": guarded.api.upload(table)["id"], "target": "size"}
    reply = guarded.api.post("/v1/jobs?wait=120", json=request, headers={"X-Request-ID": "trace-7"})
    job = checked(reply)
    assert reply.headers["X-Request-ID"] == "trace-7"
    guarded.api.predict(job["model_id"], [{"colour": "ultramarine"}])
    assert guarded.api.post("/v1/jobs", json=request | {"class_weight": {"middling": 2}}).is_client_error
    assert guarded.api.get(
        "/v1/jobs?key=secret", headers={"Authorization": "Bearer no-secret"}
    ).is_client_error

    def events():
        lines = [line for line in guarded.logs() if line.get("job_id") == job["id"]]
        return {line["message"]: line.get("request_id") for line in lines}

    by_worker = dict.fromkeys(["Job started", "Training began", "Job succeeded"])
    until(lambda: events() == {"Job submitted": "trace-7", **by_worker}, 10)
    output = guarded.output.read_text()
    for private in ("secret", "vermilion", "chartreuse", "ultramarine", "middling"):
        assert private not in output
