"""What a caller may ask of an export, besides its format."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

NodeIds = list[Annotated[int, Field(ge=0, lt=2**31)]] | None


@dataclass(frozen=True)
class ExportOptions:
    output: Annotated[
        Literal["prediction", "leaf_id", "probability"], Query(description="For `sql`: what it gives.")
    ] = "prediction"
    label: Annotated[
        str | None, Query(alias="class", description="For `output=probability`: which class's.")
    ] = None
    max_tips: Annotated[
        int | None,
        Query(
            ge=1,
            description="For `text`, `svg` and `dot`: fold the weakest branches until so many tips remain.",
        ),
    ] = None
    max_depth: Annotated[int | None, Query(ge=1, description="For the same: fold whatever lies deeper.")] = (
        None
    )
    unfold: Annotated[
        NodeIds, Query(description="Nodes to show with their children, despite those limits.")
    ] = None
    fold: Annotated[NodeIds, Query(description="Nodes to show without their children.")] = None
