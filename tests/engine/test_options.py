import pydantic
import pytest

from engine import Options, Refusal
from tests.engine.tables import fit, random_problem


def names(classes=2, costs=False, **options):
    return [
        method.name for method in Options(**options).resolve(classes=classes, rows=50, costs=costs).pruning
    ]


def test_the_default_variants_suit_the_job():
    untuned = ["ccp_validation", "rep", "rep_graft"]
    assert names(classes=0) == names(costs=True) == ["ccp_min", "ccp_1se", *untuned, "shrunk"]
    assert names(folds=0) == [*untuned, "pep", "mep", "ebp"]


def test_resolved_options_come_back_from_json_unchanged():
    options = Options(folds=99, pruning=["rep", {"method": "ccp_alpha", "alpha": 0.1}])
    resolved = options.resolve(classes=3, rows=50, costs=False)
    assert resolved.folds == 50
    assert (
        Options.model_validate_json(resolved.model_dump_json()).resolve(classes=3, rows=50, costs=False)
        == resolved
    )


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"classes": 0, "algorithm": "id3"}, "only classifies"),
        ({"classes": 0, "pruning": ["pep"]}, "regression"),
        ({"classes": 0, "costs": True}, "classification"),
        ({"classes": 0, "risk": "gini"}, "Use squared_error"),
        ({"costs": True, "pruning": ["ebp"]}, "with costs"),
        ({"algorithm": "c4.5", "lookahead": True}, "for cart"),
        ({"algorithm": "c4.5", "criterion": "gini"}, "Use entropy"),
        ({"folds": 0, "pruning": ["cvp"]}, "cross-validation"),
        ({"folds": 1}, "one fold"),
        ({"pruning": ["rep", "rep"]}, "two variants"),
        ({"pruning": [{"method": "rep", "name": "full"}]}, "reserved"),
        ({"pruning": ["rep"], "choose": "pep"}, "auto, full, rep"),
    ],
)
def test_what_cannot_work_is_refused(options, reason):
    with pytest.raises(Refusal, match=reason):
        names(**options)


@pytest.mark.parametrize(
    "variant", ["ccp_alpha", "nope", {"method": "rep", "name": "a:b"}, {"method": "rep", "m": 1}]
)
def test_malformed_variants_are_invalid(variant):
    with pytest.raises(pydantic.ValidationError):
        Options(pruning=[variant])


def test_max_leaves_bounds_the_choice():
    table = random_problem(0, 0, rows=3000)
    assert "max_leaves" in fit(table, folds=0, pruning=[]).chosen.reason
    for folds in (0, 5):
        assert [fit(table, max_leaves=size, folds=folds).chosen.leaves for size in (1, 3, 6)] == [1, 3, 6]
    with pytest.raises(Refusal, match="more than max_leaves"):
        fit(table, max_leaves=3, choose="ccp_min")
