"""What is known about one column: enough to show its values, and to read later cells as its own were read."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from service.reading.levels import BOOLEANS, LevelIndex, fold
from service.reading.marks import Marks

ColumnType = Literal["numeric", "categorical", "datetime"]
DecimalMark = Literal[".", ","]

SECOND = 1_000_000
DAY = 86_400 * SECOND


class Column(BaseModel):
    """In the engine's form a cell is a float64: a number, microseconds since 1970 UTC, or a level's index."""

    model_config = ConfigDict(frozen=True)

    name: str
    type: ColumnType
    missing: int = 0
    distinct: int = 0  # of the values that are present
    identifier: bool = False  # it names rows, so it is no feature unless asked for
    levels: tuple[str, ...] = ()  # sorted
    whole: bool = False  # numeric, with no fractions
    grain: float = 0  # datetime: every value is a multiple of it, a DAY, a SECOND or 1

    # How the file spelled the cells.
    na: tuple[str, ...] | None = None  # None: the usual missing-value marks
    decimal: DecimalMark = "."
    grouped: bool = False  # thousands were separated
    unit: str = ""
    date_format: str | None = None
    first_year: int | None = None  # of the hundred that years of two digits stand for

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.na)

    @cached_property
    def level_index(self) -> LevelIndex:
        return LevelIndex(self.levels)

    @cached_property
    def boolean(self) -> bool:
        """Whether the levels are true and false, however spelled."""
        return 0 < len(self.levels) <= 2 and all(fold(level) in BOOLEANS for level in self.levels)

    def show(self, value: float) -> str | int | float:
        """A present value or a finite threshold as users write it: a number, an ISO date or a level."""
        if self.type == "categorical":
            return self.levels[int(value)]
        if self.type == "datetime":
            unit: Literal["D", "s", "us"] = "us" if value % SECOND else "s"
            if self.grain == DAY and value % DAY == 0:
                unit = "D"
            return str(np.datetime_as_string(np.datetime64(int(value), "us"), unit=unit))
        return int(value) if self.whole and value % 1 == 0 and abs(value) <= 2**53 else float(value)

    def label(self, value: float) -> str | int | float | bool:
        """The class that a target's value stands for, in the target's own type. Labels sort as values do."""
        return BOOLEANS[fold(self.levels[int(value)])] if self.boolean else self.show(value)
