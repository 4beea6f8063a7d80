"""Writes config/README.md from the config's models: ./run python tests/config_tables.py"""

from pathlib import Path

import yaml
from pydantic_core import to_jsonable_python

from liplearn.analysis.margins import Margins
from liplearn.benchmarks import Benchmarks
from liplearn.pipeline.config import Run
from liplearn.plotting.style import Style
from liplearn.studies import STUDIES, part
from liplearn.studies.cases import Case, Study
from liplearn.studies.regression_cases import RegressionCase

PAGE = Path(__file__).parents[1] / "config" / "README.md"
SECTIONS = {"figures": Style, "verdicts": Margins, "benchmarks": Benchmarks}
INTRODUCTION = """\
# Config keys

`config.yaml` is the default run, `quick.yaml` a smoke test, and `large.yaml` the run for a cluster.
[Configuration](../docs/configuration.md) shows how to change them. `tests/config_tables.py` writes
this page from the models that check the config.
"""


def plain(value):
    value = to_jsonable_python(value)
    return value["name"] if isinstance(value, dict) and list(value) == ["name"] else value


def default(field):
    if field.is_required():
        return "required"
    value = plain(field.get_default(call_default_factory=True))
    written = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=1000)
    return f"`{written.strip()[1:-1]}`"


def table(title, model, inherited=(), skip=()):
    """The keys of a model, but those that stand unchanged in a table above."""
    rows = [
        f"| `{name}` | {default(field)} | {' '.join(field.description.split())} |\n"
        for name, field in model.model_fields.items()
        if name not in skip
        and not any(
            name in base.model_fields and default(base.model_fields[name]) == default(field)
            for base in inherited
            if issubclass(model, base)
        )
    ]
    head = f"\n## {title}\n\n| Key | Default | Meaning |\n|---|---|---|\n"
    return head + "".join(rows) if rows else ""


def page():
    regression = [
        name for name in STUDIES if issubclass(part(name, "settings").Case, RegressionCase)
    ]
    parts = [INTRODUCTION, table("Top level", Run, skip=SECTIONS)]
    parts += [table(f"`{name}`", model) for name, model in SECTIONS.items()]
    parts += [table("Every study", Study), table("Every case", Case)]
    parts += [table(f"Cases of {', '.join(f'`{n}`' for n in regression)}", RegressionCase, [Case])]
    for name in STUDIES:
        settings = part(name, "settings")
        parts.append(table(f"`{name}`", settings.Settings, [Study]))
        parts.append(table(f"`{name}.cases.NAME`", settings.Case, [Case, RegressionCase]))
    return "".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
