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


def run(inputs: list[Path], outputs: list[Path]) -> None:
    findings = [read_findings(path) for path in inputs if path.suffix == ".json"]
    with TemporaryDirectory(dir=outputs[0].parent, prefix=".typeset-") as scratch:
        root = Path(scratch)
        for source in REPORT_SOURCE.rglob("*.*"):  # by content, as an installation may be read-only
            copy = root / source.relative_to(REPORT_SOURCE)
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(source, copy)
        for figure in (path for path in inputs if path.suffix == ".pdf"):
            shutil.copyfile(figure, root / figure.name)
        (root / "findings.json").write_text(json.dumps(findings))
        try:
            pdf = typst.compile(root / "report.typ", ignore_system_fonts=True)
        except typst.TypstError as error:
            raise FileError(f"The report could not be typeset.\n{error.diagnostic}") from error
    with replacing(outputs[0]) as partial:
        partial.write_bytes(pdf)
