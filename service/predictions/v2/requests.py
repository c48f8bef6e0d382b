"""The JSON part of an inference request.

simdjson parses it, because it can hand over a tensor's numbers without making a Python object of each. That
halves the time. msgspec then checks the rest.
"""

from typing import Annotated, Any

import msgspec
import simdjson

from service.errors import Invalid
from service.predictions.bodies import not_json
from service.predictions.limits import check_outline

Count = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class Parameters(msgspec.Struct):
    binary_data_size: Count | None = None
    binary_data: bool | None = None
    binary_data_output: bool | None = None


class Input(msgspec.Struct):
    name: str
    shape: Annotated[list[Count], msgspec.Meta(max_length=2)]
    datatype: str
    data: simdjson.Array | None = None
    parameters: Parameters | None = None


class Output(msgspec.Struct):
    name: str
    parameters: Parameters | None = None


class Inference(msgspec.Struct):
    inputs: Annotated[list[Input], msgspec.Meta(min_length=1)]
    outputs: list[Output] | None = None
    id: str | None = None
    parameters: Parameters | None = None


def _plain(value: Any) -> Any:
    if isinstance(value, simdjson.Object):
        return value.as_dict()
    return value.as_list() if isinstance(value, simdjson.Array) else value


def _fields(value: Any, message: type[msgspec.Struct], unread: str) -> Any:
    """The message's fields as Python values, all but one."""
    if not isinstance(value, simdjson.Object):
        return _plain(value)
    names = (name for name in message.__struct_fields__ if name in value)
    return {name: value[name] if name == unread else _plain(value[name]) for name in names}


def parse_inference(text: bytes) -> Inference:
    check_outline(text)
    try:
        fields = _fields(simdjson.Parser().parse(text), Inference, "inputs")
        if isinstance(fields, dict) and isinstance(fields.get("inputs"), simdjson.Array):
            fields["inputs"] = [_fields(tensor, Input, "data") for tensor in fields["inputs"]]
        return msgspec.convert(fields, Inference)
    except msgspec.ValidationError as error:
        raise Invalid(f"The body: {error}.") from None
    except (ValueError, RuntimeError) as error:
        raise not_json(error) from None
