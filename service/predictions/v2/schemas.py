"""The protocol's messages, as OpenAPI describes them."""

from typing import Any

from pydantic import BaseModel

from service.schemas import Reply

Parameters = dict[str, str | float | bool]


class Liveness(Reply):
    live: bool = True


class ServerReadiness(Reply):
    ready: bool = True


class ModelReadiness(ServerReadiness):
    name: str


class ServerMetadata(Reply):
    name: str
    version: str
    extensions: list[str]


class TensorMetadata(Reply):
    name: str
    datatype: str
    shape: list[int]


class ModelMetadata(Reply):
    name: str
    versions: list[str]
    """The subtree that answers."""
    platform: str
    inputs: list[TensorMetadata]
    """Every feature, in the order that a matrix must have."""
    outputs: list[TensorMetadata]


class InputTensor(BaseModel):
    name: str
    datatype: str
    shape: list[int]
    data: list[Any] | None = None
    parameters: Parameters | None = None


class RequestedOutput(BaseModel):
    name: str
    parameters: Parameters | None = None


class InferenceRequest(BaseModel):
    """One tensor for each column, or one matrix with a column for each feature."""

    id: str | None = None
    inputs: list[InputTensor]
    outputs: list[RequestedOutput] | None = None
    parameters: Parameters | None = None


class OutputTensor(TensorMetadata):
    data: list[Any]


class InferenceReply(Reply):
    model_name: str
    model_version: str
    """The subtree that answered."""
    id: str
    parameters: Parameters
    """`model_id`, `subtree` and, if there are any, `warnings`."""
    outputs: list[OutputTensor]
