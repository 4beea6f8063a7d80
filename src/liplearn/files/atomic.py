"""A file is written beside its final name and then renamed, so that none is ever partial."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from liplearn.errors import FileError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield the name to write to. It keeps the suffix, from which libraries take the format."""
    # Unique, because a job that outlived its run may be writing the same file.
    partial = path.with_name(f".partial-{uuid4().hex}{path.suffix}")
    try:
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except (OSError, RuntimeError) as error:  # HDF5 reports a full disk as the latter
        if not _is_a_failed_write(error, partial):
            raise
        cause = f"{error}. Check that its disk has room, and run again"
        cause = "it is a folder" if path.is_dir() else cause
        raise FileError(f"{path} could not be written: {cause}.") from error
    finally:
        partial.unlink(missing_ok=True)


def _is_a_failed_write(error: Exception, partial: Path) -> bool:
    """And not a bug in the code that makes the content."""
    if not isinstance(error, OSError):
        return str(error).startswith("NetCDF")
    return bool(error.errno) and Path(os.fsdecode(error.filename or partial)).name == partial.name
