import re
import socket

import pytest

from tests.harness import DATA, Api, checked

OPEN = {"GET /healthz", "GET /readyz", "GET /v2/health/live", "GET /v2/health/ready"}


def operations(api):
    """The method and path of every route."""
    paths = checked(api.get("/openapi.json"))["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def reachable(server, key, refusal):
    with Api(server.url, key) as api:
        return {
            f"{method} {path}"
            for method, path in operations(api)
            if api.request(method, re.sub(r"\{\w+\}", "x", path)).status_code != refusal
        }


@pytest.mark.parametrize("key", [None, "wrong", "first-secre", "first-secret,second-secret"])
def test_without_a_key_only_the_probes_answer(guarded, key):
    assert reachable(guarded, key, 401) == OPEN


def test_a_read_key_reaches_nothing_that_writes_or_shows_rows(guarded):
    routes = reachable(guarded, "read-secret", 403)
    assert {"GET /v1/jobs/{id}", "GET /v1/models/{model}/path", "POST /v1/models/{model}/predict"} <= routes
    assert [route for route in routes if not re.search("^GET|/predict$|/infer$", route)] == []
    assert [route for route in routes if route.endswith("/rows")] == []


def test_every_api_key_works(guarded):
    with Api(guarded.url, "second-secret") as api:
        assert api.upload(DATA / "weather.csv")["rows"] == 14


@pytest.mark.parametrize(("key", "status"), [("wrong", 401), ("read-secret", 403)])
@pytest.mark.parametrize("path", ["/v1/datasets", "/v1/jobs"])
def test_keys_are_checked_before_the_body_is_asked_for(guarded, path, key, status):
    headers = f"Host: localhost\r\nAuthorization: Bearer {key}\r\nContent-Length: 999\r\nExpect: 100-continue"
    with socket.create_connection(("127.0.0.1", guarded.port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 %d" % status


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:8000"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_without_keys_other_sites_are_refused(api, headers):
    for method, path in (("GET", "/v1/models"), ("POST", "/v1/datasets"), ("POST", "/v1/models/x/predict")):
        reply = api.request(method, path, headers=headers, content=b"x,y\n1,2\n")
        assert (reply.status_code, reply.json()["code"]) == (403, "foreign_origin")


def test_without_keys_our_own_pages_and_links_to_them_work(server):
    for headers in (
        {"Origin": server.url},
        {"Host": "[::1]:9000", "Origin": "http://[::1]:9000"},
        {"Host": "localhost"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ):
        assert server.api.get("/v1/models", headers=headers).status_code == 200


def test_only_listed_origins_pass_cors(guarded):
    asks = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for origin, allowed in (("https://app.example", "https://app.example"), ("https://other.example", None)):
        with Api(guarded.url) as browser:
            preflight = browser.options("/v1/jobs", headers={"Origin": origin, **asks})
        reply = guarded.api.get("/v1/jobs", headers={"Origin": origin})
        assert [each.headers.get("Access-Control-Allow-Origin") for each in (preflight, reply)] == [
            allowed
        ] * 2
