"""The `figures` section of the config."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, FilePath, field_validator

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

    @field_validator("formats")
    @classmethod
    def _with_those_of_the_reports(cls, formats: list[str]) -> list[str]:
        return list(dict.fromkeys(["pdf", "png", *formats]))

    def files(self) -> list[Path]:
        return [self.style] if self.style else []
