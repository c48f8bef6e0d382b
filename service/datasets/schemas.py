from datetime import datetime

from pydantic import ConfigDict, Field

from service.pagination import Page
from service.reading.column import ColumnType
from service.reading.options import UploadOptions
from service.schemas import Notice, Reply


class UploadQuery(UploadOptions):
    model_config = ConfigDict(extra="forbid")

    name: str | None = Field(None, max_length=255, examples=["penguins"])
    """A name for people. By default a form's file name."""


class DatasetColumn(Reply):
    name: str = Field(examples=["bill_length_mm"])
    type: ColumnType
    missing: int = Field(examples=[2])
    distinct: int = Field(examples=[164])
    """How many different values are present."""
    identifier: bool
    """It names rows, so it is a feature only if a job's `features` lists it."""


class Dataset(Reply):
    id: str
    name: str | None = Field(examples=["penguins"])
    rows: int = Field(examples=[344])
    sha256: str
    """Of the file as it was sent."""
    columns: list[DatasetColumn]
    warnings: list[Notice]
    created_at: datetime


class DatasetList(Page[Dataset]):
    pass


class DatasetRows(Reply):
    rows: list[dict[str, str | int | float | None]] = Field(examples=[[{"island": "Dream", "year": 2007}]])
    """As they were read: numbers, levels, ISO dates, and null for a missing value."""
