import pytest


@pytest.fixture(scope="module")
def explain(api):
    return lambda model, **row: api.predict(model, [row], explain=True)["explanations"][0]


def condition(feature, op, value, missing=False, unseen=False):
    return {"feature": feature, "op": op, "value": value, "missing": missing, "unseen": unseen}


def test_an_interval_is_one_phrase_and_two_bounds(grow, explain):
    assert explain(grow(x=[1, 1, 1, 3, 3, 5, 5], y=list("aaabbaa")), x=3.5) == {
        "text": "Predicts b because 2 < x <= 4. Its leaf holds 2 rows: b 100% (2).",
        "conditions": [condition("x", ">", 2), condition("x", "<=", 4)],
        "rows": 2,
        "counts": [0, 2],
        "shared": False,
    }


def test_it_says_where_a_missing_or_unseen_value_decided(grow, explain):
    model = grow(c=list("pppqq"), y=list("aaabb"))
    assert explain(model, c="p")["conditions"] == [condition("c", "in", ["p"])]
    missing, unseen = explain(model, c=None), explain(model, c="z")
    assert missing["conditions"] == [condition("c", "in", ["p"], missing=True)]
    assert "c is missing (sent the way of c = p)" in missing["text"]
    assert unseen["conditions"] == [condition("c", "not_in", ["q"], unseen=True)]
    assert "c has a level unseen here in training" in unseen["text"]


def test_a_shared_row_is_explained_by_its_blend_and_its_heaviest_leaf(grow, explain):
    labels = ["yes"] * 24 + ["no"] * 36 + ["yes"] * 36 + ["no"] * 4
    explanation = explain(grow({"algorithm": "c4.5"}, c=["p"] * 60 + ["q"] * 40, y=labels), c=None)
    assert explanation["text"].startswith("Predicts yes because c is missing (shared between branches")
    assert (explanation["shared"], explanation["counts"]) == (True, [36, 24])


def test_a_long_list_of_levels_is_counted_in_words_and_whole_as_data(grow, explain):
    levels = [f"shop {number}" for number in range(10, 50)]
    explanation = explain(grow(c=levels * 2, y=(["a"] * 15 + ["b"] * 25) * 2), c="shop 12")
    assert explanation["text"].startswith("Predicts a because c is in a group of 15 levels.")
    assert explanation["conditions"] == [condition("c", "in", levels[:15])]


def test_dates_are_shown_as_dates(grow, explain):
    model = grow(day=["2024-01-30", "2024-01-31", "2024-02-01", "2024-02-02"], y=list("aabb"))
    assert explain(model, day="2023-05-05")["conditions"] == [condition("day", "<=", "2024-01-31")]
