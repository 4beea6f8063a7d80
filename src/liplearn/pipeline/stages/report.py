"""Typesets the report. Everything that it quotes reaches Typst as data, never as markup."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from liplearn.errors import FileError
from liplearn.files.atomic import replacing
from liplearn.pipeline.findings import read_findings
from liplearn.pipeline.locations import REPORT_SOURCE


def run(findings: list[Path], figures: list[Path], report: Path) -> None:
    with TemporaryDirectory(dir=report.parent, prefix=".typeset-") as scratch:
        root = Path(scratch)
        for source in REPORT_SOURCE.rglob("*.*"):  # by content, as an installation may be read-only
            copy = root / source.relative_to(REPORT_SOURCE)
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(source, copy)
        for figure in figures:
            shutil.copyfile(figure, root / figure.name)
        (root / "findings.json").write_text(json.dumps(list(map(read_findings, findings))))
        try:
            pdf = typst.compile(root / "report.typ", ignore_system_fonts=True)
        except typst.TypstError as error:
            raise FileError(f"The report could not be typeset.\n{error.diagnostic}") from error
    with replacing(report) as partial:
        partial.write_bytes(pdf)
