"""The errors that a user can mend. Any other is a bug, and keeps its traceback."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# No room or no permission, and the like. A missing file may well be a bug.
REFUSALS = {errno.EACCES, errno.EDQUOT, errno.ENAMETOOLONG, errno.ENOSPC, errno.EPIPE, errno.EROFS}


class UserError(Exception):
    """Its message is all that the user needs, so it is shown without a traceback."""


class ConfigError(UserError, ValueError):
    """The config cannot be run."""


class FileError(UserError, OSError):
    """A file cannot be read or written, or does not hold what it should."""


def is_for_the_user(error: Exception) -> bool:
    return isinstance(error, UserError) or getattr(error, "errno", None) in REFUSALS


@contextmanager
def exit_on_user_error(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not is_for_the_user(error):
            raise
        sys.exit(f"{prefix}{error}")
