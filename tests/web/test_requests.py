"""What holds for every route."""

import json
import re
import socket
from http.client import HTTPResponse

import pytest

from tests.harness import DATA, checked


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code", "named"),
    [
        ("GET", "/v1/nothing", None, 404, "not_found", "/docs"),
        ("PUT", "/v1/jobs", None, 405, "method_not_allowed", "POST"),
        ("GET", "/v1/jobs?limit=0", None, 422, "invalid_request", "limit"),
        ("GET", "/v1/jobs/x?wait=nan", None, 422, "invalid_request", "wait"),
        ("GET", "/v1/jobs/%00", None, 404, "job_not_found", "no job"),
        ("POST", "/v1/jobs", None, 422, "invalid_request", "body"),
        ("POST", "/v1/jobs", '{"target": "y", "dataset_id": "x", "fold": 3}', 422, "invalid_request", "fold"),
        ("POST", "/v1/jobs", '{"target": ', 422, "invalid_json", "column 11"),
        ("POST", "/v1/jobs", '{"seed": NaN}', 422, "invalid_json", "JSON"),
        pytest.param("POST", "/v1/jobs", "[" * 100_000, 422, "invalid_json", "recursion", id="deep"),
        pytest.param("POST", "/v1/jobs", " " * 5_000_000, 413, "too_large", "MAX_OPTIONS_BYTES", id="long"),
    ],
)
def test_errors_are_problems_that_name_the_cause(api, method, path, body, status, code, named):
    reply = api.request(method, path, content=body)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert (reply.status_code, reply.json()["status"], reply.json()["code"]) == (status, status, code)
    assert named in reply.json()["detail"]
    assert reply.headers["X-Request-ID"]


def test_a_body_of_unstated_length_is_held_to_the_limit_too(api):
    assert api.post("/v1/jobs", content=(b" " * 1_000_000 for _ in range(5))).status_code == 413


def exchange(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(request)
        reply = HTTPResponse(connection)
        reply.begin()
        with reply:
            return reply.status, json.load(reply)


@pytest.mark.parametrize(
    "request_",
    [
        pytest.param(b"Hello\r\n\r\n", id="not HTTP"),
        pytest.param(b"GET /v1/jobs?id=%s HTTP/1.1\r\n\r\n" % (b"x" * 70_000), id="long URL"),
        pytest.param(b"GET /v1/jobs HTTP/1.1\r\nCookie: ".ljust(2**20 + 1, b"x"), id="endless header"),
    ],
)
def test_what_the_parser_refuses_is_a_problem_too(server, request_):
    status, problem = exchange(server, request_)
    assert (status, problem["code"]) == (400, "invalid_http")


def test_an_offer_of_http2_is_ignored_and_the_body_still_read(server):
    """Java's client makes this offer by default."""
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
    table = b"x,y\n1,a\n2,b\n"
    head = b"POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n" % len(table)
    status, dataset = exchange(server, head + offer + b"\r\n" + table)
    assert (status, dataset.get("rows")) == (201, 2)


def test_json_sent_as_curl_sends_it_is_accepted(api):
    body = f'{{"dataset_id": "{api.upload(DATA / "weather.csv")["id"]}", "target": "play"}}'
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert checked(api.post("/v1/jobs/?wait=60", content=body, headers=form))["status"] == "succeeded"


def test_head_answers_like_get(api):
    for path in ("/healthz", "/readyz", "/"):
        reply = api.head(path)
        assert (reply.status_code, reply.content) == (200, b"")


def test_the_docs_page_loads_only_from_the_service(api):
    addresses = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", api.get("/docs").text)
    assert len(addresses) >= 4
    for address in addresses:
        assert "//" not in address
        assert api.get(address).status_code == 200


def test_every_operation_has_its_own_id_and_named_schemas(api):
    paths = checked(api.get("/openapi.json"))["paths"]
    operations = [operation for methods in paths.values() for operation in methods.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    for operation in operations:
        for response in operation["responses"].values():
            if content := response.get("content", {}).get("application/json"):
                assert "$ref" in content["schema"], operation["operationId"]
