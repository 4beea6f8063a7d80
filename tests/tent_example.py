"""The user's process from the documentation, as it is printed there."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/studies/universality.md").read_text(encoding="utf-8")
SOURCE, CONFIG = (re.search(f"```{kind}\n(.*?)```", PAGE, re.S)[1] for kind in ["python", "yaml"])


def tent():
    names = {}
    exec(SOURCE, names)
    return names["Tent"]()
