import random
from itertools import pairwise

import pytest

from service.exports.layout import place


def random_shape(rng, splits):
    children, tips = {0: []}, [0]
    for _ in range(splits):
        node = tips.pop(rng.randrange(len(tips)))
        children[node] = [len(children) + at for at in range(rng.choice([2, 2, 2, 3, 7]))]
        tips += children[node]
        children |= {child: [] for child in children[node]}
    return children


@pytest.mark.parametrize("seed", range(20))
def test_nodes_keep_their_order_and_distance_and_parents_are_centred(seed):
    children = random_shape(random.Random(seed), 3 * seed)
    places, generation = place(children.get), [0]
    assert min(column for column, _ in places.values()) == pytest.approx(0)
    while generation:
        assert all(places[right][0] - places[left][0] > 1 - 1e-9 for left, right in pairwise(generation))
        for node in filter(children.get, generation):
            (first, depth), (last, _) = places[children[node][0]], places[children[node][-1]]
            assert places[node] == pytest.approx(((first + last) / 2, depth - 1))
        generation = [child for node in generation for child in children[node]]


def test_a_branch_tucks_in_under_a_leaf():
    children = {0: [1, 2], 1: [], 2: [3, 4], 3: [], 4: []}
    assert place(children.get) == {0: (0.5, 0), 1: (0, 1), 2: (1, 1), 3: (0.5, 2), 4: (1.5, 2)}
