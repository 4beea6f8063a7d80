"""Draws one figure in the configured style, and writes it with its numbers."""

from pathlib import Path
from pkgutil import resolve_name

from liplearn.files.atomic import replacing
from liplearn.files.results import read_results
from liplearn.pipeline.findings import read_claims
from liplearn.plotting.style import Style
from liplearn.plotting.theme import apply_style

NO_DATES = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def run(
    function: str,
    results: list[Path],
    findings: list[Path],
    style: Style,
    drawings: list[Path],
    table: Path,
) -> None:
    apply_style(style)
    figure, numbers = resolve_name(function)(*map(read_results, results), read_claims(findings))
    for path in drawings:
        options = {"metadata": NO_DATES[path.suffix]} if path.suffix in NO_DATES else {}
        with replacing(path) as partial:
            figure.savefig(partial, **options)
        figure.set_layout_engine("none")  # laying out is slow, and once is enough
    with replacing(table) as partial:
        numbers.to_csv(partial, index=False, float_format="%.6g")
