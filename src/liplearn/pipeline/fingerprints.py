"""Hashes of what a job depends on, so that Snakemake reruns exactly what an edit touches."""

import ast
import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from liplearn.kernels.sources import source_hash
from liplearn.studies.cases import Case

PACKAGE = Path(__file__).parents[1]


def fingerprint(
    settings: object = None, modules: Iterable[str] = (), files: Iterable[Path] = ()
) -> str:
    """Of some settings, some modules with all that they import, and some files."""
    sources = sorted(set().union(*map(_sources, modules)))
    kernels = any(source.suffix == ".pyx" for source in sources)
    # Sorted hashes and no paths, so that a checkout can move.
    parts = [settings, sorted(map(_digest, sources)), [_digest(file) for file in files]]
    text = json.dumps([*parts, kernels and source_hash()], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def case_version(study: str, case: Case, seed: int) -> str:
    """Names the folder of a case's batches, so that no batch is ever taken for another."""
    modules = ["liplearn.pipeline.stages.simulate", f"liplearn.studies.{study}.simulation"]
    return fingerprint([seed, case.simulated_settings()], modules + case.modules(), case.files())


@cache
def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _sources(module: str) -> frozenset[Path]:
    found, pending = set(), [module]
    while pending:
        source = _source_of(pending.pop())
        if source and source not in found:
            found.add(source)
            pending += _imports(source)
    return frozenset(found)


@cache
def _source_of(module: str) -> Path | None:
    """Only liplearn's modules and the user's own are followed, and none is imported for it."""
    names = module.split(".")
    root = PACKAGE.parent if names[0] == "liplearn" else Path.cwd()
    stem = root.joinpath(*names)
    candidates = [stem.with_suffix(".py"), stem.with_suffix(".pyx"), stem / "__init__.py"]
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imports(source: Path) -> list[str]:
    return list(_imported_names(source)) if source.suffix == ".py" else []


def _imported_names(source: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = (
                source.parents[node.level - 1].relative_to(Path.cwd()) if node.level else Path()
            )
            module = [*package.parts, *filter(None, [node.module])]
            yield ".".join(module)
            yield from (".".join([*module, alias.name]) for alias in node.names)
