"""Reading a model's replies, for the tests of training, models, aliases and predictions."""

import polars as pl

from tests.harness import DATA, checked

PENGUINS = pl.read_csv(DATA / "penguins.csv")
ONE_TREE = {"folds": 0, "pruning": [{"method": "ccp_alpha", "alpha": 0}]}
"""Options under which the chosen tree is the grown one."""


def get(api, model, part="", **params):
    return checked(api.get(f"/v1/models/{model['id']}/{part}".rstrip("/"), params=params))


def steps(api, model, **params):
    return get(api, model, "path", **params)["steps"]


def nodes(api, model, subtree=None):
    return get(api, model, "tree", **({"subtree": subtree} if subtree else {}))["nodes"]


def evaluate(api, model, table, **request):
    dataset = table if isinstance(table, dict) else api.upload(table)
    return checked(
        api.post(f"/v1/models/{model['id']}/evaluate", json={"dataset_id": dataset["id"], **request})
    )


def warnings(reply):
    return {warning["code"]: warning["message"] for warning in reply["warnings"]}


def refused(reply, status, code):
    """The detail of a reply that must be this error."""
    assert (reply.status_code, reply.json().get("code")) == (status, code), reply.text
    return reply.json()["detail"]
