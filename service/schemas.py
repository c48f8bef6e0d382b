"""Schemas that all resources share."""

from pydantic import BaseModel, ConfigDict, Field


class Body(BaseModel):
    """A request body. A misspelt field is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Reply(BaseModel):
    """A reply. It can be filled from the attributes of a table's row."""

    model_config = ConfigDict(
        from_attributes=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class Notice(Reply):
    """A warning: the work was done, but something in it deserves a look."""

    code: str
    message: str


class Problem(Reply):
    """An error, in the form of RFC 9457."""

    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    code: str = Field(description="Stable, for programs.", examples=["job_not_found"])
    detail: str = Field(description="What is at fault, and the remedy.")


class InferenceError(Reply):
    """An error, in the form of the Open Inference Protocol."""

    error: str
