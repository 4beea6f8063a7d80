"""The errors that a user can mend. Any other is a bug, and keeps its traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Its message is all that the user needs, so it is shown without a traceback."""


class ConfigError(UserError, ValueError):
    """The config cannot be run."""


class FileError(UserError, OSError):
    """A file cannot be read or written, or does not hold what it should."""


@contextmanager
def exit_on_user_error(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"{prefix}{error}")
