import os

import pytest

from liplearn.errors import FileError
from liplearn.files.atomic import replacing


def test_the_longest_name_can_be_written(tmp_path):
    path = tmp_path / ".nc".rjust(os.pathconf(tmp_path, "PC_NAME_MAX"), "a")
    with replacing(path) as partial:
        partial.write_text("whole")
    assert [file.read_text() for file in tmp_path.iterdir()] == [path.read_text()] == ["whole"]


def test_a_folder_in_the_way_is_named_and_nothing_is_left(tmp_path):
    (folder := tmp_path / "model.nc").mkdir()
    with pytest.raises(FileError, match=r"it is a folder\.$"), replacing(folder) as partial:
        partial.touch()
    assert list(tmp_path.iterdir()) == [folder]
