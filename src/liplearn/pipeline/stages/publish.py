"""Refreshes what the repository keeps of the default run."""

import shutil
from pathlib import Path

import pandas as pd
import yaml

from liplearn.errors import FileError
from liplearn.files.atomic import replacing
from liplearn.pipeline.findings import read_claims, write_claims
from liplearn.pipeline.locations import REPORT_SOURCE
from liplearn.pipeline.reference import COLUMNS

START, END = "<!-- verdicts: start -->", "<!-- verdicts: end -->"
ROLES = {"Tests": ["test"], "Controls": ["control"], "Others": ["extension", "counterexample"]}
VERDICTS = ["supported", "inconclusive", "contradicted"]


def run(findings: list[Path], overview: Path, reference: Path, figure: Path, readme: Path) -> None:
    text = readme.read_text(encoding="utf-8") if readme.is_file() else ""
    before, _, rest = text.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise FileError(
            f"{readme} needs the lines {START} and {END}, to hold the table of verdicts."
        )
    claims = read_claims(findings)
    for path in [reference, figure]:
        path.parent.mkdir(parents=True, exist_ok=True)
    write_claims(claims[COLUMNS], reference)
    with replacing(figure) as partial:
        shutil.copyfile(overview, partial)
    with replacing(readme) as partial:
        partial.write_text(f"{before}{START}\n{_verdicts(claims)}\n{END}{after}", encoding="utf-8")


def _verdicts(claims: pd.DataFrame) -> str:
    """A Markdown table with a row for each claim."""
    says = yaml.safe_load((REPORT_SOURCE / "claims.yaml").read_bytes())
    header = ["Claim", "Says", "Study", *ROLES]
    rows = [
        [claim, says[claim], f"`{study}`"]
        + [_tally(group["verdict"][group["role"].isin(roles)]) for roles in ROLES.values()]
        for (study, claim), group in claims.groupby(["study", "claim"], sort=False)
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _tally(verdicts: pd.Series) -> str:
    counts = verdicts.value_counts()
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if verdict in counts)
