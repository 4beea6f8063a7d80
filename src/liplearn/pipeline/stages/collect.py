"""The claims of all studies, in one table."""

from pathlib import Path

from liplearn.pipeline.findings import read_claims, write_claims


def run(findings: list[Path], claims: Path) -> None:
    write_claims(read_claims(findings), claims)
