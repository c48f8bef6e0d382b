"""Choosing, listing, guarding and deleting."""

from tests.harness import Api, checked
from tests.models.helpers import PENGUINS, get, refused

ROWS = PENGUINS.head(3).to_dicts()


def test_a_choice_takes_effect_at_once_and_is_stored_resolved(api):
    model = api.train(PENGUINS, "species")
    assert api.predict(model, ROWS)["subtree"] == model["chosen"]["subtree"]
    choice = checked(api.put(f"/v1/models/{model['id']}/chosen", json={"subtree": "alpha:100"}))
    assert api.predict(model, [{}])["subtree"] == choice["subtree"]
    assert (choice["subtree"][:5], choice["leaves"]) == ("step:", 1)
    assert get(api, model)["chosen"] == choice
    refused(api.put(f"/v1/models/{model['id']}/chosen", json={"subtree": "best"}), 422, "unknown_subtree")


def test_models_are_listed_newest_first(api):
    dataset = api.upload(PENGUINS)
    made = [api.train(dataset, "species", folds=0)["id"] for _ in range(3)]
    first = checked(api.get("/v1/models", params={"dataset_id": dataset["id"], "limit": 2}))
    second = checked(api.get("/v1/models", params={"dataset_id": dataset["id"], "cursor": first["next"]}))
    assert [model["id"] for model in first["items"] + second["items"]] == made[::-1]


def test_a_model_outlives_its_dataset_and_job_but_not_its_delete(api):
    model = api.train(PENGUINS, "species")
    assert api.delete(f"/v1/datasets/{model['dataset_id']}").status_code == 204
    assert api.delete(f"/v1/jobs/{model['job_id']}").status_code == 204
    assert api.predict(model, ROWS, subtree="full")["predictions"] == ["Adelie"] * 3
    url = f"/v1/models/{model['id']}"
    assert api.delete(url).status_code == 204
    for reply in (
        api.post(f"{url}/predict?subtree=full", json={"rows": ROWS}),
        api.get(url),
        api.delete(url),
    ):
        refused(reply, 404, "model_not_found")


def test_a_read_key_reaches_only_the_served_tree_even_with_no_room_to_cache_it(start_server):
    server = start_server(api_keys="all", read_keys="some", model_cache_bytes=5000)
    model = server.api.train(PENGUINS, "species")
    checked(server.api.put("/v1/aliases/live", json={"model_id": model["id"], "subtree": "leaves:2"}))
    tensor = {"name": "flipper_length_mm", "shape": [1], "datatype": "FP64", "data": [181]}
    with Api(server.url, "some") as reader:
        assert reader.predict(model, ROWS)["predictions"] == ["Adelie"] * 3
        for subtree, status in (("leaves:2", 200), ("full", 403), ("step:0", 403), ("alpha:0", 403)):
            replies = [
                *(
                    reader.get(f"/v1/models/live{part}?subtree={subtree}")
                    for part in ("", "/tree", "/export")
                ),
                reader.post(f"/v1/models/live/predict?subtree={subtree}", json={"rows": ROWS}),
                reader.post(f"/v1/models/live/predict?subtree={subtree}", content=PENGUINS.write_csv()),
                reader.post(f"/v2/models/live/versions/{subtree}/infer", json={"inputs": [tensor]}),
            ]
            assert {reply.status_code for reply in replies} == {status}
