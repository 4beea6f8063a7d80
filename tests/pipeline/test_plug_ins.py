"""An edit to a plug-in changes its case's fingerprint, wherever Python found it."""

import sys
from zipfile import ZipFile

import pytest

from liplearn.pipeline import fingerprints, sources
from liplearn.studies.rates.settings import Case

PACKAGE = {
    "lab/__init__.py": "SCALE = 1\n",
    "lab/shapes/__init__.py": "from .tent import Tent\n",
    "lab/shapes/tent.py": (
        "from liplearn.problems.targets import Cone\n"
        "from ..constants import HEIGHT\n"
        "class Tent(Cone):\n"
        "    def __init__(self, space, table=None):\n"
        "        super().__init__(space)\n"
        "    def later(self):\n"
        "        import importlib, lab_helper\n"
        "        importlib.import_module('.lazy', __package__)\n"
    ),
    "lab/shapes/lazy.py": "",
    "lab/constants.py": "HEIGHT = 1\n",
    "lab/unused.py": "",
    "lab_helper.py": "",
}
USED = [name for name in PACKAGE if name != "lab/unused.py"]


@pytest.fixture(autouse=True)
def _forget_the_package():
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "lab"]:
        del sys.modules[name]


@pytest.fixture(params=["elsewhere", "lib/site-packages"])
def folder(request, tmp_path, monkeypatch):
    for name, text in PACKAGE.items():
        (tmp_path / request.param / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / request.param / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path / request.param)
    return tmp_path / request.param


def version(**options):
    """As a new process would find it."""
    for cached in [*vars(sources).values(), fingerprints.file_digest]:
        getattr(cached, "cache_clear", tuple)()
    return fingerprints.case_fingerprint(
        "rates", Case(target={"name": "lab.shapes:Tent", **options}), 0
    )


def append(path, text):
    path.write_text(path.read_text() + text)


def test_each_module_that_it_imports_counts(folder):
    versions = {version()}
    for name in USED:
        append(folder / name, "EDITED = True\n")
        versions.add(version())
    assert len(versions) == 1 + len(USED)


def test_comments_and_other_modules_do_not(folder):
    before = version()
    append(folder / "lab/shapes/tent.py", '        """Prose."""\n# More prose\n')
    append(folder / "lab/unused.py", "EDITED = True\n")
    assert version() == before


NESTINGS = {
    "plain": lambda text: text,
    "list": lambda text: [1, text],
    "mapping": lambda text: {"a": [{"b": text}]},
    "key": lambda text: {text: 1},
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_a_file_that_an_option_names_counts(folder, nest):
    (table := folder / "table.csv").write_text("1")
    before = version(table=nest(str(table)))
    table.write_text("2")
    assert version(table=nest(str(table))) != before


@pytest.mark.parametrize(
    ("code", "option"),
    [
        ("", "lab.unused"),
        ("", ["", "...", "lab.unused:Law"]),
        ("def load(law='lab.unused'): import_module(law)", None),
        ("def load(law): importlib.import_module(f'lab.{law}')", "unused"),
        ("def load(law): importlib.import_module('..' + law, __package__)", "unused"),
        ("def load(): __import__('lab.unused')", None),
    ],
)
def test_a_module_that_a_string_names_counts_even_if_broken(folder, code, option):
    append(folder / "lab/shapes/tent.py", code)
    before = version(table=option)
    append(folder / "lab/unused.py", "EDITED =\n")
    assert version(table=option) != before


def test_a_zipped_package_counts(tmp_path, monkeypatch):
    def zipped(name, changes):
        with ZipFile(tmp_path / name, "w") as archive:
            for file, text in (PACKAGE | changes).items():
                archive.writestr(file, text)
        monkeypatch.syspath_prepend(tmp_path / name)
        found = version()
        del sys.modules["lab"]
        return found

    first = zipped("a.zip", {})
    for name in ["lab.shapes", "lab.shapes.tent", "lab.constants"]:
        del sys.modules[name]
    assert zipped("b.zip", {"lab/constants.py": "HEIGHT = 2\n"}) != first
