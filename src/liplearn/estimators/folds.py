"""Ways to hold rows out, so that the error on them is the error on new ones."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from liplearn.arrays import Booleans, Floats, Integers

FOLDS = 10
SHORTEST_BLOCK = 200


class Fold(NamedTuple):
    """The rows that a model is fitted to, and those that it is judged on."""

    fitted: Integers
    held_out: Integers


def number_settings(columns: Iterable[Floats | Integers]) -> Integers:
    """One number for each distinct row, from 0 and in order of first appearance."""
    labels: Integers | int = 0
    for column in columns:
        codes, levels = pd.factorize(column)
        labels, settings = pd.factorize(labels * len(levels) + codes)
        if len(settings) == len(column):
            break
    return np.asarray(labels)


def deal_in_blocks(rows: int) -> Integers:
    """Several blocks a fold, where the series is long, let each fold see all of its regimes."""
    blocks = FOLDS * np.clip(rows // (FOLDS * SHORTEST_BLOCK), 1, 10)
    return np.asarray(np.arange(rows) * blocks // rows % FOLDS)


def cross_folds(fold_of_row: Integers, rows: int, samples: int) -> list[Fold]:
    """The first folds that hold out about `rows` rows, each fitted to at most `samples`."""
    folds = np.flatnonzero(np.bincount(fold_of_row))
    count = max(round(len(folds) * rows / len(fold_of_row)), 1)
    return [
        Fold(_members(fold_of_row != fold, samples), _members(fold_of_row == fold, rows))
        for fold in folds[:count]
    ]


def forward_folds(length: int, rows: int) -> list[Fold]:
    """Five blocks of the later half, each fitted to its past alone, with `rows` rows at most."""
    blocks = np.array_split(np.arange(length // 2, length), FOLDS // 2)
    return [
        Fold(np.arange(block[0]), thin(block, rows // len(blocks)))
        for block in blocks
        if len(block)
    ]


def thin(rows: Integers, limit: int) -> Integers:
    count = min(limit, len(rows))
    return rows[np.arange(count) * len(rows) // count]


def _members(is_member: Booleans, limit: int) -> Integers:
    return thin(np.flatnonzero(is_member), limit)
