"""A new maintainer has only docs/architecture.md, so it must match the code."""

import re

from workflows import CHECKOUT

from liplearn.studies import STUDIES

PACKAGE = CHECKOUT / "src/liplearn"
PAGE = (CHECKOUT / "docs/architecture.md").read_text("utf-8")


def test_every_package_and_study_is_listed():
    packages = {file.parent.name for file in PACKAGE.glob("*/__init__.py")}
    table = PAGE.partition("## Packages")[2].partition("\n## ")[0]
    assert packages | set(STUDIES) <= set(re.findall(r"`(\w+)`", table))


def test_every_module_that_it_names_exists():
    named = re.findall(r"`([a-z_]+/[a-z_/]+\.py)`", PAGE)
    assert len(named) > 10
    assert [path for path in named if not (PACKAGE / path).is_file()] == []
