"""Opens a NetCDF file that may be damaged, and without locks.

Damage can crash the NetCDF libraries or send them into an endless loop, and they read the lost end
of a classic file as zeros. So a child process tries the file first, by running this module.
"""

import signal
import subprocess
import sys
from pathlib import Path

import netCDF4
import numpy as np

# Of CPU time, so that a busy machine or a slow disk makes no difference.
SECONDS_A_STEP = 2
VALUES_A_SECOND = 1e6
# The library reads a header in blocks, which may pass the end of a small file.
PADDING = 1 << 16


def check_netcdf(path: Path) -> None:
    """Raises OSError with the cause, unless the libraries get through the file."""
    child = subprocess.run([sys.executable, "-P", __file__, path], capture_output=True)
    if child.returncode < 0:
        raise OSError("it makes the NetCDF library hang or crash")
    if child.returncode:
        raise OSError(child.stderr.decode(errors="replace").strip().rpartition("\n")[2])


def open_netcdf(content: bytes, padding: bytes = b"\0") -> netCDF4.Dataset:
    """From memory, where HDF5 takes none of the locks that fail on some file systems."""
    is_classic = content.startswith(b"CDF")
    return netCDF4.Dataset("file", memory=content + padding * PADDING if is_classic else content)


def _last_values(content: bytes, padding: bytes) -> list[bytes]:
    """Also reads all that HDF5 keeps in heaps, which have no checksums: attributes and strings."""
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_STEP + len(content) / VALUES_A_SECOND / 10)
    last = []
    with open_netcdf(content, padding) as file:
        file.set_auto_maskandscale(False)
        file.set_auto_chartostring(False)
        vars(file)
        for variable in file.variables.values():
            vars(variable)
            seconds = SECONDS_A_STEP + min(variable.size, len(content)) / VALUES_A_SECOND
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            if variable.dtype is str and variable.size <= len(content):
                variable[...]
            elif variable.size:
                last.append(np.asarray(variable[(-1,) * variable.ndim]).tobytes())
    return last


def _main() -> None:
    content = Path(sys.argv[1]).read_bytes()
    try:
        last = _last_values(content, b"\0")
        if content.startswith(b"CDF") and last != _last_values(content, b"\xff"):
            sys.exit("it ends too soon")
    except Exception as error:
        cause = str(getattr(error, "strerror", None) or error)
        # That is how the library reports a read past the end of its memory.
        sys.exit("it ends too soon" if "not permitted" in cause else cause)


if __name__ == "__main__":
    _main()
