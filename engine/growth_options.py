"""The options that shape a grown tree."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(ge=1, le=2**31 - 1)]


class GrowthOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    algorithm: Literal["cart", "id3", "c4.5"] = "cart"
    """By default `cart`, with binary splits. `id3` and `c4.5` classify, with a branch for each level."""
    criterion: Literal["gini", "entropy", "squared_error"] | None = None
    """By default `gini` or `squared_error`. `id3` and `c4.5` always use `entropy`."""
    max_depth: Annotated[int, Field(ge=0, le=2**31 - 1)] | None = None
    """The most tests on the way to a leaf. By default there is no limit."""
    min_samples_split: Count = 2
    """The rows (in `c4.5`, the weight) that a node needs to be split. By default 2."""
    min_samples_leaf: Count | None = None
    """The rows that a leaf needs. By default 1; in regression 2 from 100 rows, and 5 from 20,000. In
    `c4.5` it is the weight that two branches need, by default 2."""
    min_gain: Annotated[float, Field(ge=0, le=1e200)] = 0.0
    """The least fall in a node's own impurity for which it is split. By default 0."""
    min_leaf_fraction: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The least share of the rows that grew a tree in each leaf that is not empty. By default 0."""
    level_penalty: bool | None = None
    """For `cart`, where it is on by default: a column with more than 12 levels at a node must beat the
    others by twice what its many subsets would gain on noise."""
    lookahead: bool = False
    """For `cart`: choose the top splits two levels at a time, to find columns that matter only
    together. Off by default."""
    seed: Annotated[int, Field(ge=0, le=2**63 - 1)] = 0
    """It fixes the folds and every other random choice. By default 0."""
