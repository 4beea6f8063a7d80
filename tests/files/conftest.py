import pandas as pd
import pytest

from liplearn.files.tables.options import FileOptions
from liplearn.files.tables.table import read_table


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or a frame as a file. By default, the target of a frame is `y`."""

    def read(content, target=None, inputs=None, **options):
        if isinstance(content, pd.DataFrame):
            content, target = content.to_csv(index=False), target or "y"
        path = tmp_path / "my data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        how = {key: options.pop(key) for key in options.keys() - FileOptions.model_fields.keys()}
        return read_table(path, target or "power", inputs, options=FileOptions(**options), **how)

    return read
