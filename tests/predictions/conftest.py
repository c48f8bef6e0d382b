import polars as pl
import pytest

from tests.models.helpers import ONE_TREE

LOANS = pl.DataFrame(
    [
        (age, owner, branch, day, f"{age > 40}-{owner}-{branch}-{day[5:7]}")
        for age in (25, 40, 41, 60)
        for owner in ("TRUE", "FALSE")
        for branch in ("007", "7", "north")
        for day in ("2024-01-31", "2024-03-15")
    ],
    ["age", "owner", "branch", "day", "grade"],
    orient="row",
)
LOAN = {"age": 41, "owner": "TRUE", "branch": "007", "day": "2024-03-15"}


@pytest.fixture(scope="package")
def loans(api):
    """A tree that tests a column of every type, and whose class spells out the way to its leaf."""
    return api.train(LOANS, "grade", **ONE_TREE)
