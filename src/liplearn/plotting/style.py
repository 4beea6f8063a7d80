"""The `figures` section of the config."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field, FilePath, ValidationError, ValidatorFunctionWrapHandler, field_validator
lazy from matplotlib import rc_params_from_file

from liplearn.schema import Strict

Palette = Literal["colorblind", "deep", "muted", "bright", "dark", "pastel", "tab10", "Dark2"]
Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]


class Style(Strict):
    column_width: Annotated[float, Field(ge=2, le=20)] = 3.3
    """In inches. A figure is one or two columns wide."""
    font_size: Annotated[float, Field(ge=4, le=24)] = 8
    """In points."""
    palette: Palette | Annotated[list[Colour], Field(min_length=1)] = "colorblind"
    """A seaborn palette, or a list of colours such as `"#0173b2"`."""
    formats: list[Literal["pdf", "png", "svg", "eps", "tiff"]] = ["pdf", "png"]
    """The files to write. PDF and PNG are always among them, since the reports use them."""
    style: FilePath | None = None
    """A Matplotlib style file, applied last."""

    @field_validator("palette", mode="wrap")
    @classmethod
    def _one_message(cls, palette: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(palette)
        except ValidationError:
            names = ", ".join(get_args(Palette))
            raise ValueError(f'should be one of {names}, or a list such as ["#0173b2"]') from None

    @field_validator("style")
    @classmethod
    def _readable(cls, file: Path | None) -> Path | None:
        """A job would skip a bad line, and say so only in its log."""
        if file:
            try:
                rc_params_from_file(file, fail_on_error=True, use_default_template=False)
            except ValueError as error:
                raise ValueError(f"{file}: {error}") from error
        return file

    @field_validator("formats")
    @classmethod
    def _with_those_of_the_reports(cls, formats: list[str]) -> list[str]:
        return list(dict.fromkeys(["pdf", "png", *formats]))

    def files(self) -> list[Path]:
        return [self.style] if self.style else []
