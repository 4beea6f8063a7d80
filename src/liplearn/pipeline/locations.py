"""Where the workflow's own files are: in the wheel, or at the top of a checkout."""

from pathlib import Path

_BUNDLE = Path(__file__).parents[1] / "bundle"
WORKFLOW = _BUNDLE if _BUNDLE.is_dir() else Path(__file__).parents[3]
REPORT_SOURCE = WORKFLOW / "reports" / "source"
DEFAULT_CONFIG = WORKFLOW / "config" / "config.yaml"
REFERENCE = WORKFLOW / "reports" / "reference.csv"


def config_file(name: str | Path) -> Path:
    """`quick` and `large` name the packaged configs."""
    return WORKFLOW / "config" / f"{name}.yaml" if name in ["quick", "large"] else Path(name)
