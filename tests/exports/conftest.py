import polars as pl
import pytest


@pytest.fixture(scope="session")
def grow(api):
    """`grow(x=[...], y=[...])`: a model of y that serves its unpruned tree."""

    def grow(options=None, **columns):
        features = [name for name in columns if name != "y"]
        model = api.train(pl.DataFrame(columns), "y", **{"features": features, "folds": 0} | (options or {}))
        api.put(f"/v1/models/{model['id']}/chosen", json={"subtree": "full"}).raise_for_status()
        return model

    return grow


@pytest.fixture(scope="session")
def export(api):
    def export(model, name, **params):
        reply = api.get(f"/v1/models/{model['id']}/export", params={"format": name, **params})
        assert reply.is_success, reply.text
        return reply.text

    return export
