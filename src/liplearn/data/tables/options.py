"""What a user can say about a file where its contents leave a doubt."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class FileOptions(BaseModel):
    """How to read a table. The defaults suit any file that is not ambiguous."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    missing: tuple[str, ...] = Field(
        default=(),
        description="Markers of a missing value. Rows that need one are left out and counted.",
    )
    header: int | None = Field(
        default=None,
        ge=0,
        le=100,
        description="The row of the column names, or 0 if there is none.",
    )
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark.")
    encoding: str = Field(default="utf-8-sig", description="The encoding of a text file.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook.")
