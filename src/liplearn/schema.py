"""The base of every config model, and the value types that they share."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Strict(BaseModel):
    """Unknown keys are errors. An attribute's docstring is its documentation."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        ser_json_inf_nan="strings",
        use_attribute_docstrings=True,
    )


def _whole_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    if isinstance(value, str):  # YAML reads 1e6 as text
        with suppress(InvalidOperation):
            number = Decimal(value)
            return number if number.is_finite() and number.adjusted() < 40 else value
    return value


Count = Annotated[int, BeforeValidator(_whole_number)]
Positive = Annotated[float, Field(gt=0)]
Norm = Annotated[float, Field(ge=1, allow_inf_nan=True)]
Exponent = Annotated[float, Field(gt=0, le=1)]
