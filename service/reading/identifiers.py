"""Columns that name rows. A tree could split on them perfectly, and learn nothing."""

import re

from service.reading.column import Column

NEARLY_ALL = 0.95  # a key stays one when a few rows are entered twice
FEWEST_ROWS = 10  # fewer can all differ by chance

THINGS = (
    "user|customer|cust|client|patient|member|account|order|loan|employee|emp|student|subject|case|row|record"
    "|passenger|transaction|invoice|policy|serial|sample|obs"
)
ID_NAME = re.compile(
    rf"(.* )?(id|uid|uuid|guid|key|identifier)|id .*|({THINGS}) ?(id|no|nr|num|number|code)"
    r"|(row ?)?(index|names?)|rows?|obs|idx|no|nr|pk|unnamed( \d+)?|index level \d+|\d*"
)


def named_like_an_id(name: str) -> bool:
    """`customer_id`, `CustomerID`, `Unnamed: 0` and `#` are; `paid` and `price_index` are not."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return not name.isdigit() and bool(ID_NAME.fullmatch(" ".join(words)))


def is_identifier(column: Column, rows: int) -> bool:
    present = rows - column.missing
    if column.distinct < max(3, NEARLY_ALL * present) or present < rows / 2:
        return False
    if column.type == "categorical":
        return present >= FEWEST_ROWS or named_like_an_id(column.name)
    return column.whole and named_like_an_id(column.name)
