"""An array to which rows are added at a constant cost each, on average."""

import numpy as np

from liplearn.arrays import Floats


class GrowingTable:
    def __init__(self, columns: int) -> None:
        self.rows = self._room = np.empty((0, columns))

    def __getstate__(self) -> dict[str, Floats]:
        return {"rows": self.rows, "_room": self.rows}

    def extend(self, rows: Floats) -> None:
        start, stop = len(self.rows), len(self.rows) + len(rows)
        if stop > len(self._room):
            self._room = np.vstack([self.rows, np.empty((len(rows) + start // 2, rows.shape[1]))])
        self._room[start:stop] = rows
        self.rows = self._room[:stop]
