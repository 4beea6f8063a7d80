"""The limits on a file, and what a user can say about one whose contents leave a doubt."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from liplearn.schema import Count, Strict

MAX_BYTES = 500_000_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 2_000

OneOrSeveral = BeforeValidator(lambda v: [v] if isinstance(v, str | int | float) else v)


class FileOptions(Strict):
    """How to read a table. The defaults suit any file that is not ambiguous."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    missing: Annotated[tuple[str, ...], OneOrSeveral] = ()
    """Markers of a missing value. Rows with one in a needed cell are left out, and named."""
    real: Annotated[tuple[str, ...], OneOrSeveral] = ()
    """Values that lie far from the others and are true measurements, so that they are kept."""
    header: Annotated[Count, Field(ge=0, le=100)] | None = None
    """The row of the column names, or 0 if there is none."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    encoding: str = "utf-8-sig"
    """The encoding of a text file."""
    sheet: str | None = None
    """The sheet of a workbook. By default, the first that names a column asked for."""


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f} MB"
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"it has {rows:,} rows of {columns:,} columns, and the limit is "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        )
