import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import polars as pl
import pytest

from tests.harness import Api, checked
from tests.models.helpers import PENGUINS, refused

ROW = PENGUINS.head(1).to_dicts()


@pytest.fixture(scope="module")
def models(api):
    dataset = api.upload(PENGUINS)
    return [api.train(dataset, target)["id"] for target in ("species", "sex")]


@pytest.fixture
def name():
    return f"birds-{secrets.token_hex(4)}"


def pin(api, name, model_id, headers=None, **request):
    return api.put(f"/v1/aliases/{name}", json={"model_id": model_id, **request}, headers=headers)


def answering(api, name):
    reply = api.predict(name, ROW)
    return reply["model_id"], reply["subtree"]


def test_an_alias_pins_the_tree_chosen_at_that_moment(api, name):
    model = api.train(PENGUINS, "species")
    checked(pin(api, name, model["id"]))
    checked(api.put(f"/v1/models/{model['id']}/chosen", json={"subtree": "leaves:2"}))
    assert answering(api, name) == (model["id"], model["chosen"]["subtree"])
    assert checked(api.get(f"/v1/models/{name}"))["chosen"]["subtree"] == model["chosen"]["subtree"]
    refused(api.put(f"/v1/models/{name}/chosen", json={"subtree": "full"}), 409, "needs_model_id")
    refused(api.delete(f"/v1/models/{name}"), 409, "needs_model_id")


def test_moves_and_rollbacks_take_effect_at_once_and_are_safe_to_retry(api, models, name):
    for version, model_id in enumerate(models, 1):
        assert [checked(pin(api, name, model_id, subtree="leaves:3"))["version"] for _ in "ab"] == [
            version
        ] * 2
        assert answering(api, name) == (model_id, "leaves:3")
    assert [checked(api.post(f"/v1/aliases/{name}/rollback", json={"to": 1}))["version"] for _ in "ab"] == [
        3,
        3,
    ]
    assert answering(api, name) == (models[0], "leaves:3")
    history = checked(api.get(f"/v1/aliases/{name}"))["history"]
    assert [(entry["version"], entry["model_id"]) for entry in history] == [
        (3, models[0]),
        (2, models[1]),
        (1, models[0]),
    ]
    refused(api.post(f"/v1/aliases/{name}/rollback", json={"to": 4}), 422, "unknown_version")
    assert name in [
        alias["name"] for alias in checked(api.get("/v1/aliases", params={"model_id": models[0]}))["items"]
    ]


def test_if_match_lets_one_of_many_racing_changes_through(api, models, name):
    refused(pin(api, name, models[0], {"If-Match": "*"}), 412, "version_mismatch")
    guard = {"If-Match": pin(api, name, models[0]).headers["ETag"]}
    with ThreadPoolExecutor(6) as threads:
        replies = threads.map(
            lambda leaves: pin(api, name, models[1], guard, subtree=f"leaves:{leaves}"), range(1, 7)
        )
    assert sorted(reply.status_code for reply in replies) == [200] + [412] * 5
    refused(api.delete(f"/v1/aliases/{name}", headers=guard), 412, "version_mismatch")


def test_the_current_and_the_previous_model_cannot_be_deleted(api, models, name):
    old = api.train(PENGUINS, "species")["id"]
    for model_id in (old, models[0]):
        checked(pin(api, name, model_id))
        assert name in refused(api.delete(f"/v1/models/{old}"), 409, "model_in_use")
    checked(pin(api, name, models[0], subtree="leaves:2"))
    assert api.delete(f"/v1/models/{old}").status_code == 204
    refused(api.post(f"/v1/aliases/{name}/rollback", json={"to": 1}), 409, "model_deleted")


def test_a_deleted_alias_stops_answering_and_starts_afresh(api, models, name):
    checked(pin(api, name, models[0]))
    assert answering(api, name)[0] == models[0]
    assert api.delete(f"/v1/aliases/{name}").status_code == 204
    refused(api.post(f"/v1/models/{name}/predict", json={"rows": ROW}), 404, "model_not_found")
    refused(api.get(f"/v1/aliases/{name}"), 404, "alias_not_found")
    assert checked(pin(api, name, models[1]))["version"] == 1


def test_bad_requests(api, models, name):
    for bad in (models[1], "model_" + "0" * 24, "two words", "x" * 129):
        refused(pin(api, bad, models[0]), 422, "invalid_alias_name")
    refused(pin(api, name, "nothing"), 404, "model_not_found")
    refused(pin(api, name, models[0], subtree="best"), 422, "unknown_subtree")
    refused(pin(api, name, models[0], sub_tree="full"), 422, "invalid_request")


def test_moves_under_load_in_two_processes_fail_nothing_and_mix_nothing(start_server, database_url):
    mover = start_server(database_url=database_url)
    other = start_server("--no-worker", database_url=database_url)
    tables = {
        word: pl.DataFrame({"x": range(40), "y": [f"{word}-low"] * 20 + [f"{word}-high"] * 20})
        for word in "ab"
    }
    words = {mover.api.train(table, "y")["id"]: word for word, table in tables.items()}
    moves, done = [*words] * 5, threading.Event()
    checked(pin(mover.api, "live", moves[-1]))

    def keep_predicting(url):
        with Api(url) as api:
            seen = set()
            while not done.is_set():
                reply = api.predict("live", [{"x": 0}, {"x": 39}])
                word = words[reply["model_id"]]
                assert reply["predictions"] == reply["classes"][::-1] == [f"{word}-low", f"{word}-high"]
                seen.add(word)
            return seen

    with ThreadPoolExecutor(4) as threads, ExitStack() as stack:
        stack.callback(done.set)
        clients = [threads.submit(keep_predicting, server.url) for server in (mover, other) * 2]
        for number, model_id in enumerate(moves):
            checked(pin(mover.api, "live", model_id))
            assert mover.api.predict("live", [{"x": 0}])["model_id"] == model_id
            time.sleep(1 if number < 2 else 0.05)
            assert number >= 2 or other.api.predict("live", [{"x": 0}])["model_id"] == model_id
    assert set.union(*(client.result() for client in clients)) == {"a", "b"}

    assert mover.api.delete("/v1/aliases/live").status_code == 204
    kept, deleted = words
    for model_id in words:
        assert other.api.predict(model_id, [{"x": 0}])["subtree"] != "leaves:1"
    checked(mover.api.put(f"/v1/models/{kept}/chosen", json={"subtree": "leaves:1"}))
    assert mover.api.delete(f"/v1/models/{deleted}").status_code == 204
    time.sleep(1)
    assert other.api.predict(kept, [{}])["subtree"] == "leaves:1"
    for gone in ("live", deleted):
        refused(
            other.api.post(f"/v1/models/{gone}/predict", json={"rows": [{"x": 0}]}), 404, "model_not_found"
        )
